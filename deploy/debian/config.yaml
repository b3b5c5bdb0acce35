# Give a token, then run: sudo systemctl enable --now chat2048
# Every setting is in /usr/share/doc/chat2048/config.example.yaml.

telegram:
  token: ""

discord:
  token: ""

store:
  # The service can write nowhere but in /var/lib/chat2048.
  path: /var/lib/chat2048/games.db
