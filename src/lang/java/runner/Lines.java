import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.data.ExecutionDataReader;
import org.jacoco.core.data.ExecutionDataStore;

/**
 * Prints each line of some classes, and whether it ran.
 *
 * <p>The arguments are the build's start in milliseconds, JaCoCo's data files, and then the class files.
 */
public class Lines {
    private static boolean isCurrent;

    public static void main(String[] arguments) throws IOException {
        long began = Long.parseLong(arguments[0]);
        ExecutionDataStore data = new ExecutionDataStore();
        for (int at = 1; at < arguments.length; at++) {
            String file = arguments[at];
            if (file.endsWith(".class")) {
                new Analyzer(data, found -> print(file, found)).analyzeAll(new File(file));
            } else {
                read(file, began, data);
            }
        }
    }

    /** The agent appends to its file, which so holds earlier builds too. */
    private static void read(String file, long began, ExecutionDataStore data) throws IOException {
        try (InputStream stream = new java.io.BufferedInputStream(new FileInputStream(file))) {
            ExecutionDataReader reader = new ExecutionDataReader(stream);
            reader.setSessionInfoVisitor(session -> isCurrent = session.getDumpTimeStamp() >= began);
            reader.setExecutionDataVisitor(executed -> {
                if (isCurrent) {
                    data.put(executed);
                }
            });
            reader.read();
        }
    }

    private static void print(String file, IClassCoverage found) {
        String place = new File(new File(file).getParentFile(), "" + found.getSourceFileName()).getPath();
        if (found.isNoMatch()) {
            System.out.println("other\t0\t" + place);
        }
        for (IMethodCoverage method : found.getMethods()) {
            String ran = method.getName().equals("<clinit>") ? "loaded" : "ran";
            for (int line = method.getFirstLine(); line > 0 && line <= method.getLastLine(); line++) {
                int status = method.getLine(line).getStatus();
                if (status != ICounter.EMPTY) {
                    System.out.println((status == ICounter.NOT_COVERED ? "idle" : ran) + "\t" + line + "\t" + place);
                }
            }
        }
    }
}
