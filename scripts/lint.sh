# shellcheck shell=bash
# The linters and formatters of ./dev.

readonly LINTERS=(format dependencies proto python godot shell web tidy)

# with_sources PATTERN... -- COMMAND...
# Runs the command on the matching files that git does not ignore.
with_sources() {
  local patterns=() files=() file
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  need git:git
  while IFS= read -r -d '' file; do
    [[ ! -f $file ]] || files+=("$file")
  done < <(git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}")
  ((${#files[@]} > 0)) || fail "git lists no ${patterns[*]}; the linters need a git checkout"
  "${@:2}" "${files[@]}"
}

lint_format() {
  need clang-format-19:clang-format-19
  with_sources '*.cc' '*.h' -- clang-format-19 --dry-run --Werror
}

lint_dependencies() {
  need python3:python3
  build build.ninja >/dev/null
  python3 scripts/dependencies.py "$BUILD"
}

lint_tidy() {
  # Version 22 is much faster. Debian 12 has it among its security updates; Ubuntu 24.04 lacks it.
  command -v clang-tidy-22 >/dev/null || (need clang-tidy-22:clang-tidy-22) ||
    need clang-tidy-19:clang-tidy-19
  need python3:python3
  local proto headers=()
  for proto in proto/rodasolo/{,*/}v1/*.proto; do headers+=("${proto%.proto}.pb.h"); done
  build "${headers[@]}" >/dev/null
  python3 scripts/tidy.py "$BUILD" "$@"
}

lint_proto() {
  need_buf
  "$BUF" lint proto
  "$BUF" breaking proto --against "$RELEASED_SCHEMA"
}

lint_python() {
  need_venv lint
  "$VENV/bin/ruff" check --quiet
  "$VENV/bin/ruff" format --quiet --diff
  "$VENV/bin/mypy"
}

lint_shell() {
  need shellcheck:shellcheck
  with_sources dev .ci/run '*.sh' -- shellcheck --external-sources
}

# Runs every linter that is named, even after one has failed.
lint() {
  if [[ ${1-} == tidy && -e ${2-} && " ${LINTERS[*]} " != *" $2 "* ]]; then
    lint_tidy "${@:2}"
    return
  fi
  (($# > 0)) || set -- "${LINTERS[@]}"
  local linter failed=()
  for linter in "$@"; do
    [[ " ${LINTERS[*]} " == *" $linter "* ]] ||
      fail "'$linter' is neither a folder nor a linter; the linters are: ${LINTERS[*]}"
  done
  for linter in "$@"; do
    say "lint $linter"
    # On the left of ||, bash would ignore errors inside the function.
    set +e
    (set -e; "lint_$linter")
    # shellcheck disable=SC2181
    (($? == 0)) || failed+=("$linter")
    set -e
  done
  ((${#failed[@]} == 0)) || fail "these linters failed: ${failed[*]} (./dev format fixes formatting)"
}

format() {
  need clang-format-19:clang-format-19
  need_venv lint
  with_sources '*.cc' '*.h' -- clang-format-19 -i
  "$VENV/bin/ruff" check --quiet --select I --fix
  "$VENV/bin/ruff" format --quiet
  format_godot
  format_web
  need_venv test
  "$VENV/bin/python" scripts/reference.py
}
