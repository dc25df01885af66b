# Prints each value at a path of a JSON document, one a line. The input has one token a line.
# A path is like `.pull_request.labels[].name`, and comes in the variable `wanted`.

function path(   level, joined) {
  for (level = 1; level <= depth; level++) joined = joined step[level]
  return joined
}

# The text of a string. Escapes that stand for control characters, and `\u`, stay as they are.
function unquoted(token,   text) {
  token = substr(token, 2, length(token) - 2)
  while (match(token, /\\["\\\/]/)) {
    text = text substr(token, 1, RSTART - 1) substr(token, RSTART + 1, 1)
    token = substr(token, RSTART + 2)
  }
  return text token
}

$0 == "{" { step[++depth] = "."; is_key = 1; next }
$0 == "[" { step[++depth] = "[]"; next }
$0 == "}" || $0 == "]" { depth--; is_key = 0; next }
$0 == "," { is_key = step[depth] != "[]"; next }
is_key { step[depth] = "." unquoted($0); is_key = 0; next }
$0 != "null" && path() == wanted { print (substr($0, 1, 1) == "\"" ? unquoted($0) : $0) }
