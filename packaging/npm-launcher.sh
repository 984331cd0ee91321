#!/bin/sh
# The command of the main npm package. It becomes the program in this platform's package, so no round starts Node.js.
launcher=$0
while [ -L "$launcher" ]; do
  link=$(readlink "$launcher")
  case $link in
    /*) launcher=$link ;;
    *) case $launcher in */*) launcher=${launcher%/*}/$link ;; *) launcher=./$link ;; esac ;;
  esac
done

# The package manager has installed only this platform's package: inside ours, or beside it.
package=${launcher%/*}
for packages in "$package/node_modules" "$package/.."; do
  for program in "$packages"/ego-browser-linux-*/ego-browser "$packages"/ego-browser-darwin-*/ego-browser; do
    [ ! -x "$program" ] || exec "$program" "$@"
  done
done

platform=$(uname -sm | tr 'LD ' 'ld-' | sed 's/x86_64/x64/; s/aarch64/arm64/')
echo "The program is in the optional npm package ego-browser-$platform, which was not installed." \
  'Uninstall the package ego-browser, and then install that one or its .tgz file. On Linux it needs glibc 2.28 or later.' >&2
exit 1
