# shellcheck shell=sh disable=SC1091
set -a
. /etc/ngari/board.conf
set +a
export XDG_CACHE_HOME=/data/cache
