#!/usr/bin/env bash
# Decides whether a maintainer has accepted what the guard finds in the commit that is checked out.
#
# A label stays on a pull request after a push, and a fork's token cannot remove it. So it counts only in
# the run that its adding starts: the event of that run ties it to one commit.

# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

label=$INPUT_ACCEPT_LABEL
[[ -n $label && ($GITHUB_EVENT_NAME == pull_request* || $GITHUB_EVENT_NAME == merge_group) ]] || exit 0

# Whether the names of labels on stdin, one a line, have ours. GitHub ignores their letter case.
lists_label() {
  grep -ixF -e "$label" >/dev/null
}

# Each byte of the label that may not stand in a URL, as its code.
label_in_url() {
  local LC_ALL=C at byte
  for ((at = 0; at < ${#label}; at++)); do
    byte=${label:at:1}
    case $byte in
      [A-Za-z0-9._~-]) printf %s "$byte" ;;
      *) printf '%%%02X' "$(($(printf %d "'$byte") & 255))" ;;
    esac
  done
}

# api METHOD PATH. The token goes through stdin, to stay out of the list of processes.
api() {
  curl --fail --silent --max-time 30 --request "$1" --header @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2" \
    <<<"Authorization: Bearer $INPUT_TOKEN"
}

accept_labelled_commit() {
  local head
  head=$(event .pull_request.head.sha)
  if [[ $(event .sender.type) == Bot ]]; then
    annotate notice "The label $label does not count when a bot adds it."
  elif [[ -n $head && $head != "$(git rev-parse HEAD)" && $head != "$(parent 2)" ]]; then
    annotate notice "The label $label was for the commit $head, which is not the one checked out."
  else
    output reason "$(event .sender.login) added the label $label to ${head:0:12}"
  fi
}

drop_label() {
  local path
  path=issues/$(event .pull_request.number)/labels/$(label_in_url)
  if api DELETE "$path" >/dev/null; then
    annotate notice "New commits were pushed, so the label $label was removed."
  else
    annotate notice "New commits were pushed, so the label $label no longer counts. To renew it, remove it and add it again."
  fi
}

# A pull request enters the queue only after this check has passed on its last commit.
accept_in_queue() {
  local labels
  [[ $(event .merge_group.head_ref) =~ /pr-([0-9]+)-[0-9a-f]+$ ]] || return 0
  local number=${BASH_REMATCH[1]}
  if ! labels=$(api GET "issues/$number/labels?per_page=100"); then
    echo "The labels of pull request $number cannot be read. That takes the permission \`pull-requests: read\`."
  elif values '[].name' <<<"$labels" | lists_label; then
    output reason "pull request $number entered the merge queue with the label $label"
  fi
}

if [[ $GITHUB_EVENT_NAME == merge_group ]]; then
  accept_in_queue
elif event '.pull_request.labels[].name' | lists_label; then
  action=$(event .action)
  if [[ $action == opened ]] || { [[ $action == labeled ]] && event .label.name | lists_label; }; then
    accept_labelled_commit
  elif [[ $action == synchronize ]]; then
    drop_label
  else
    annotate notice "The label $label counts only in the run that its adding starts. To renew it, remove it and add it again."
  fi
fi
