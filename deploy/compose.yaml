# Put CHAT2048_TELEGRAM_TOKEN=... or CHAT2048_DISCORD_TOKEN=..., and any other
# settings, in a file named .env beside this one. Then: docker compose up -d --build
name: chat2048

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: chat2048
    env_file: .env
    volumes:
      - data:/data
    ports:
      - 127.0.0.1:9048:9048 # /healthz, /readyz and /metrics
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
