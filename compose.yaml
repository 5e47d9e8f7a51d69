# Put ROLLBOOK_ADMIN_KEY and POSTGRES_PASSWORD in .env first: see docs/operating.md.
services:
  rollbook:
    build: .
    environment:
      ROLLBOOK_DATABASE_URL: postgresql://rollbook@postgres/rollbook
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      ROLLBOOK_ADMIN_KEY: ${ROLLBOOK_ADMIN_KEY:?set it in .env}
      ROLLBOOK_RATE_LIMIT: ${ROLLBOOK_RATE_LIMIT:-200}
      ROLLBOOK_WEBHOOK_ALLOW: ${ROLLBOOK_WEBHOOK_ALLOW:-}
      ROLLBOOK_WORKERS: ${ROLLBOOK_WORKERS:-2}
      # Docker's own networks, which is where a proxy on this machine seems to call from.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12,192.168.0.0/16}
    ports:
      - 127.0.0.1:8000:8000 # tokens need TLS, so only a proxy on this machine gets in
    volumes:
      - signing-key:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: rollbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rollbook]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  database:
  signing-key:
