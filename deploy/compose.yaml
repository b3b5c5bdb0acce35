# Put CHAT2048_TELEGRAM_TOKEN=... or CHAT2048_DISCORD_TOKEN=..., and any other
# settings, in a file named .env beside this one. Then: docker compose up -d --build
name: chat2048

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: chat2048
    # Docker restarts on any exit status. With --hold, a bot that no restart can mend stays unhealthy instead.
    command: [serve, --hold]
    env_file: .env
    volumes:
      - data:/data
    ports:
      - 127.0.0.1:9048:9048 # /healthz, /readyz and /metrics
      - 127.0.0.1:8049:8049 # the swipe app, for your proxy, with CHAT2048_APP_LISTEN=:8049
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs:
      - /tmp:uid=65532,gid=65532,mode=0700 # or else it is root's
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
