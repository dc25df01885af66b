import { createRoot } from "react-dom/client";
import { restoreTheme } from "../lib/theme";
import { Page } from "./page";
import { joinUp, type Embedded } from "./run";
import "../theme.css";

restoreTheme();
const run = joinUp(JSON.parse(document.getElementById("run")!.textContent) as Embedded);

createRoot(document.getElementById("root")!).render(<Page run={run} />);
