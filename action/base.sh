#!/usr/bin/env bash
# Decides what the change is compared with, and fetches what a shallow checkout lacks of it.

# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

advice="check out with \`fetch-depth: 0\`"

has() {
  git rev-parse --verify --quiet "$1^{commit}" >/dev/null
}

fetch() {
  GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@" ||
    fail "cannot run \`git fetch $*\`: check the name of the base, or $advice"
}

fetch_history() {
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    fetch --unshallow origin "$(git rev-parse HEAD)"
  fi
}

# GitHub's test merge may be onto a newer base than the event names. What came in between is not this change.
base_of_pull_request() {
  local head
  head=$(event .pull_request.head.sha)
  if [[ -n $head && $(parent 2) == "$head" ]]; then
    base=$(parent 1)
    return
  fi
  base=$(event .pull_request.base.sha)
  fetch_history
  if [[ -n $head ]] && ! git merge-base --is-ancestor "$head" HEAD 2>/dev/null; then
    fail "the checkout lacks the pull request's last commit, so it would pass unseen: use the pull_request event"
  fi
}

# In a container job the checkout belongs to the runner's user, and git refuses it to any other. actions/checkout
# lifts that only for its own step. The user's settings are the one place where every version of git reads this.
trust_checkout() {
  local marker
  [[ $(LC_ALL=C git rev-parse --git-dir 2>&1) == *safe.directory* ]] || return 0
  while IFS= read -r -d '' marker; do
    git config --global --add safe.directory "${marker%/.git}" ||
      fail "the checkout has another owner, and safe.directory cannot be set: make HOME a folder that the job may write"
  done < <(find "$(cd "$GITHUB_WORKSPACE" && pwd -P)" -name node_modules -prune -o -name .git -prune -print0)
}

trust_checkout
base=$INPUT_SINCE
case $base:$GITHUB_EVENT_NAME in
  none:*) exit 0 ;;
  -*) fail "since must name a branch, a tag or a commit, but is $base" ;;
  :pull_request* | :merge_group) ;;
  :*) exit 0 ;;
esac
command -v git >/dev/null || fail "git is needed: install it before actions/checkout, which makes no repository without it"
has HEAD || fail "this folder is no git checkout: run actions/checkout first"
case $base:$GITHUB_EVENT_NAME in
  :pull_request*) base_of_pull_request ;;
  :merge_group) base=$(event .merge_group.base_sha) ;;
esac
[[ -n $base ]] || fail "the event names no base: set the input \`since\`"

if [[ $base == "$(parent 1)" ]]; then
  has HEAD^ || fetch --depth=2 origin "$(git rev-parse HEAD)"
else
  fetch_history
  if ! has "$base"; then
    if has "origin/$base"; then
      base=origin/$base
    else
      fetch origin "${base#origin/}"
      base=FETCH_HEAD
    fi
  fi
fi
output since "$(git rev-parse --verify --short=12 "$base^{commit}")"
