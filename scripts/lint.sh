#!/usr/bin/env bash
# ./dev lint: every linter, over every file that git knows or would add.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# each_file PATTERN... -- COMMAND... runs a command on the matching files.
each_file() {
    local patterns=()
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    git ls-files -z --cached --others --exclude-standard "${patterns[@]}" | xargs -0 -r "${@:2}"
}

need "${build_packages[@]}" libcmocka-dev "${lint_packages[@]}"
for file; do
    [[ $file =~ \.(c|h|cpp)$ ]] || fail "$file is not C; ./dev lint alone checks every language"
done
(($# == 0)) || exec "$root/.ci/tidy" "$@"

cd "$root"
status=0
each_file '*.[ch]' '*.cpp' -- -n 16 -P "$jobs" .ci/tidy || status=1
each_file 'lib/*.[ch]' 'src/*.[ch]' -- python3 scripts/check_sources.py || status=1
each_file '*.py' -- flake8 || status=1
each_file '*.py' ':!tests' -- mypy || status=1
each_file dev '.ci/*' '*.sh' '*.bash' '*.sbatch' -- shellcheck --external-sources || status=1
# From inside the folder, where mandoc finds the pages that they refer to.
(cd man && mandoc -T lint ./*.[1-7]) || status=1
NODE_PATH=/usr/share/nodejs eslint lib/render/player || status=1
tsc -p lib/render/player || status=1
exit $status
