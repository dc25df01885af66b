<?php

// PHP runs this before every script. If that script is PHPUnit, it is asked for its JUnit log, which becomes our
// events as the process ends. The log is the one channel that is the same in every version of PHPUnit.

declare(strict_types=1);

namespace Autospec;

const MAX_MESSAGE = 2000;
const RUNS_NO_TEST = '/^(-h|--help|--version|--atleast-version|--check-|--list-|--generate-c|--migrate-|--warm-)/';
const CONFIGURATIONS = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'];
const NOT_LOADED = '/^(Error: (Call to undefined|Undefined constant|\w+ \S+ not found)|ArgumentCountError)/';

/** The file that the user's own settings have PHP run first, whose place ours has taken. */
function users_prepended_file(): string
{
    $found = '';
    $files = array_merge([php_ini_loaded_file()], explode(',', (string) php_ini_scanned_files()));
    foreach (array_map('trim', array_filter($files)) as $file) {
        if (basename($file) !== 'autospec.ini') {
            $found = (@parse_ini_file($file) ?: [])['auto_prepend_file'] ?? $found;
        }
    }
    return $found;
}

/** The last value of an option, given as `--name value` or `--name=value`. */
function option(array $words, string $name): ?string
{
    $value = null;
    foreach ($words as $at => $word) {
        if ($word === $name) {
            $value = $words[$at + 1] ?? null;
        } elseif (strpos($word, "$name=") === 0) {
            $value = substr($word, strlen($name) + 1);
        }
    }
    return $value;
}

function absolute(string $path, string $folder): string
{
    return strpos($path, '/') === 0 ? $path : "$folder/$path";
}

function read_xml(string $file): ?\DOMXPath
{
    $document = new \DOMDocument();
    return is_file($file) && @$document->load($file, LIBXML_PARSEHUGE) ? new \DOMXPath($document) : null;
}

function configuration_file(array $words): string
{
    $named = absolute(option($words, '--configuration') ?? option($words, '-c') ?? '.', getcwd());
    $usual = array_map(function (string $name) use ($named): string {
        return "$named/$name";
    }, in_array('--no-configuration', $words, true) ? [] : CONFIGURATIONS);
    return (string) current(array_filter(array_merge([$named], $usual), 'is_file'));
}

/** PHPUnit writes only one such log, so where the user asks for it, we read theirs. */
function users_log(array $words): ?string
{
    $given = option($words, '--log-junit');
    if ($given !== null) {
        return absolute($given, getcwd());
    }
    $file = configuration_file($words);
    $settings = in_array('--no-logging', $words, true) ? null : read_xml($file);
    $query = 'string(/*/logging/junit/@outputFile | /*/logging/log[@type="junit"]/@target)';
    $path = $settings ? $settings->evaluate($query) : '';
    return $path === '' ? null : absolute($path, dirname($file));
}

function stops_at_failure(array $words): bool
{
    $settings = read_xml(configuration_file($words));
    return preg_grep('/^--stop-on-/', $words)
        || ($settings && $settings->evaluate('boolean(/*/@*[starts-with(name(), "stopOn") and . = "true"])'));
}

/** Its text is the test's name, the message, and a line for each place in the trace. */
function failure(\DOMElement $problem, string $file, ?int $line): array
{
    $lines = array_slice(explode("\n", trim($problem->textContent)), 1);
    $trace = preg_grep('~^/.*:\d+$~', $lines);
    $in_test = preg_grep('~^' . preg_quote($file, '~') . ':~', $trace);
    $message = trim(implode("\n", array_diff_key($lines, $trace)));
    $crash = preg_match(NOT_LOADED, $message) ? 'not_loaded' : 'crash';
    return [
        'kind' => $problem->tagName === 'failure' ? 'assertion' : $crash,
        'file' => $file === '' ? null : $file,
        'line' => $in_test ? (int) substr(strrchr(current($in_test), ':'), 1) : $line,
        'message' => substr($message, 0, MAX_MESSAGE),
    ];
}

/** The event of one `testcase`. PHPUnit makes one up, without a class, for what it could not turn into a test. */
function event_of(\DOMElement $case, \DOMXPath $log): ?array
{
    // A risky test has passed, and is logged as an error.
    $problem = $log->query('failure | error[not(contains(@type, "Risky") or contains(@type, "Cover"))]', $case)->item(0);
    [$file, $line] = [$case->getAttribute('file'), (int) $case->getAttribute('line') ?: null];
    if ($file === '' && in_array($case->getAttribute('name'), ['Warning', 'Error'], true)) {
        $suite_file = $log->evaluate('string(ancestor::testsuite[@file][1]/@file)', $case);
        return $problem ? ['event' => 'load_error', 'kind' => 'not_loaded'] + failure($problem, $suite_file, null) : null;
    }
    $passed = $log->evaluate('boolean(skipped)', $case) ? 'skipped' : 'passed';
    return [
        'event' => 'test',
        'file' => $file,
        'name' => ltrim($case->getAttribute('class') . '::' . $case->getAttribute('name'), ':'),
        'line' => $line,
        'outcome' => $problem ? 'failed' : $passed,
        'failure' => $problem ? failure($problem, $file, $line) : null,
        'duration_ms' => (int) ((float) $case->getAttribute('time') * 1000),
    ];
}

/** Without a log there is no `end`, unless an error of PHP's explains it, and so the run reads as cut short. */
function closing_events(?\DOMXPath $log, bool $stops_at_failure): array
{
    if ($log) {
        $events = [];
        foreach ($log->query('//testcase') as $case) {
            $events[] = event_of($case, $log);
        }
        $events = array_filter($events);
        $stopped = $stops_at_failure && in_array('failed', array_column($events, 'outcome'), true);
        return array_merge($events, [['event' => 'end', 'stopped_early' => $stopped]]);
    }
    $error = error_get_last();
    if (!$error || !($error['type'] & (E_ERROR | E_PARSE | E_COMPILE_ERROR))) {
        return [];
    }
    // An exception that nothing caught has its own place in its message.
    if (preg_match('~^Uncaught (.*?) in (/[^\n]*):(\d+)\n~s', $error['message'], $found)) {
        $error = ['message' => $found[1], 'file' => $found[2], 'line' => (int) $found[3]];
    }
    $error['message'] = substr($error['message'], 0, MAX_MESSAGE);
    return [['event' => 'load_error', 'kind' => 'not_loaded'] + $error, ['event' => 'end']];
}

/** It differs once the file is written again. A file's time counts in seconds, so its text is part of it. */
function stamp(string $file): string
{
    clearstatcache();
    return is_file($file) ? filemtime($file) . md5_file($file) : '';
}

function write(string $file, array $events): void
{
    foreach ($events as $event) {
        @file_put_contents($file, json_encode($event, JSON_INVALID_UTF8_SUBSTITUTE) . "\n", FILE_APPEND);
    }
}

function follow_phpunit(): void
{
    $words = PHP_SAPI === 'cli' ? $_SERVER['argv'] ?? [] : [];
    $folder = (string) getenv('AUTOSPEC_PHP_LAUNCH');
    $is_phpunit = preg_match('/^phpunit([-.\d]*\.phar)?$/', basename($words[0] ?? '')) && class_exists('DOMDocument');
    if (!$is_phpunit || preg_grep(RUNS_NO_TEST, $words) || getenv('AUTOSPEC_INSIDE_TEST') || !is_dir($folder)) {
        return;
    }
    putenv('AUTOSPEC_INSIDE_TEST=1');
    $own = "$folder/" . uniqid(getmypid() . '-');
    $log = users_log($words);
    if ($log === null) {
        $log = "$own.xml";
        array_splice($_SERVER['argv'], 1, 0, ['--log-junit', $log]);
        $_SERVER['argc'] += 2;
    }
    write("$own.events", [['event' => 'start', 'runner' => 'phpunit']]);
    [$process, $old_log, $stops] = [getmypid(), stamp($log), stops_at_failure($words)];
    register_shutdown_function(function () use ($own, $log, $process, $old_log, $stops): void {
        // A child that a test forked must not report too.
        if (getmypid() === $process) {
            $is_fresh = stamp($log) !== $old_log && is_file($log) && filesize($log) > 0;
            write("$own.events", closing_events($is_fresh ? read_xml($log) : null, $stops));
        }
    });
}

follow_phpunit();
if (users_prepended_file() !== '') {
    require users_prepended_file();
}
