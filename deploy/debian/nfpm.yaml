# deploy/pack runs nfpm on this from the repository's root, and sets the variables.
name: chat2048
version: ${VERSION}
arch: ${ARCH}
maintainer: ${MAINTAINER}
section: games
priority: optional
description: |
  2048 as a chat bot for Discord and Telegram
  Players move with buttons, reactions or typed commands, alone or together.
  The bot is one static program with one data file.
depends:
  - ca-certificates
  - passwd
umask: 0o022
contents:
  - src: ${STAGE}/chat2048
    dst: /usr/bin/chat2048
    expand: true
    file_info: {mode: 0o755}
  - src: deploy/debian/chat2048.service
    dst: /usr/lib/systemd/system/chat2048.service
    file_info: {mode: 0o644}
  # The directory guards the tokens, whatever mode an editor leaves on a file in it.
  - dst: /etc/chat2048
    type: dir
    file_info: {mode: 0o750}
  - src: deploy/debian/config.yaml
    dst: /etc/chat2048/config.yaml
    type: config|noreplace
    file_info: {mode: 0o644}
  - dst: /var/lib/chat2048
    type: dir
    file_info: {mode: 0o700}
  - src: ${STAGE}/THIRD-PARTY-NOTICES.txt
    dst: /usr/share/doc/chat2048/THIRD-PARTY-NOTICES.txt
    expand: true
  - src: README.md
    dst: /usr/share/doc/chat2048/README.md
  - src: config.example.yaml
    dst: /usr/share/doc/chat2048/config.example.yaml
  - src: docs
    dst: /usr/share/doc/chat2048/docs
    type: tree
scripts:
  postinstall: deploy/debian/postinst
  preremove: deploy/debian/prerm
  postremove: deploy/debian/postrm
