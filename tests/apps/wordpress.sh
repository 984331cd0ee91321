#!/usr/bin/env bash
# WordPress 6.1 with its block editor (Debian 12's package; PHP and MariaDB are installed with apt-get if missing).
# Usage: wordpress.sh DIR PORT [DATA=DIR/data]. Login: admin / wp-pass-123 at /wp-login.php. Reset: remove DATA.
# Check: mariadb -uroot -S DATA/db.sock wp -e 'select post_title, post_status, post_date from wp_posts'
set -euo pipefail
mkdir -p "$1"; DIR=$(cd "$1" && pwd); PORT=$2; D=${3:-$DIR/data}
mkdir -p "$D"; D=$(cd "$D" && pwd); PATH=$PATH:/usr/sbin
source "$(dirname "$0")/../../scripts/setup.sh"

have apt-get || fail "WordPress is installed from Debian's packages, and there is no apt-get here. Leave WordPress out."
PACKAGES=(php-cli php-mysql php-gd php-xml php-mbstring php-getid3 mariadb-server libjs-cropper libjs-underscore)
dpkg -s "${PACKAGES[@]}" >/dev/null 2>&1 || install_packages apt-get "${PACKAGES[@]}"
cd "$DIR"
if [ ! -e site/wp-config.php ]; then
  rm -rf root site
  apt-get -qq download wordpress wordpress-theme-twentytwentythree
  for package in *.deb; do dpkg -x "$package" root; done
  ln -s /usr/share/javascript /usr/share/php root/usr/share/
  # Some links lead to packages that the jobs do not need.
  find -L root/usr/share/wordpress -type l -delete
  cp -rL root/usr/share/wordpress site
  cat > site/wp-config.php <<'PHP'
<?php
define('DB_NAME', 'wp'); define('DB_USER', 'root'); define('DB_PASSWORD', ''); define('DB_CHARSET', 'utf8mb4');
define('DB_HOST', 'localhost:' . getenv('WP_SOCKET'));
define('WP_HOME', getenv('WP_BASE')); define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
PHP
fi

export WP_SOCKET=$D/db.sock WP_BASE=http://127.0.0.1:$PORT
DATABASE=(--no-defaults --user="$(id -un)" --datadir="$D/db")
[ -d "$D/db" ] || mariadb-install-db "${DATABASE[@]}" --auth-root-authentication-method=normal >/dev/null
mariadbd "${DATABASE[@]}" --socket="$WP_SOCKET" --skip-networking 2>"$D/db.log" & DB=$!
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
until mariadb -uroot -S "$WP_SOCKET" -e 'create database if not exists wp' 2>/dev/null; do
  kill -0 $DB 2>/dev/null || fail "MariaDB did not start:" "$(cat "$D/db.log")"
  sleep 0.5
done
[ -e "$D/seeded" ] || php -d error_reporting=1 <<'PHP'
<?php
define('WP_INSTALLING', true);
function wp_mail() {}
require 'site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Tea Blog', 'admin', 'admin@example.test', false, '', 'wp-pass-123');
switch_theme('twentytwentythree');
update_option('show_avatars', 0);
update_option('permalink_structure', '');
// The editor's welcome guide shows only once, which would make a job's first run differ from the rest.
$preferences = ['core/edit-post' => ['welcomeGuide' => false], '_modified' => gmdate('c')];
update_user_meta(1, 'wp_persisted_preferences', $preferences);
PHP
touch "$D/seeded"
PHP_CLI_SERVER_WORKERS=3 php -d error_reporting=1 -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t site 2>"$D/web.log" &
wait $!
