# Debian compresses man pages, and its zsh looks for packages' completions in a folder of its own.
set(share ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/ranklane.1)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
