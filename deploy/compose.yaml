# Rookery with each service in a container of its own. See docs/services.md.
name: rookery

x-rookery: &rookery
  # Collects the processes that a service leaves running, such as sandboxes.
  init: true
  restart: unless-stopped
  # The one home: settings, connections and the service token.
  volumes:
    - home:/var/lib/rookery

x-environment: &environment
  ROOKERY_SANDBOX_SERVICE_URL: http://sandbox-service:7001
  ROOKERY_SQL_SERVICE_URL: http://sql-service:7001
  SERVER_HOST: 0.0.0.0

services:
  gateway:
    <<: *rookery
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: mcp-gateway
    command: [dev.rookery.gateway.cli.Main, start-server, --host=0.0.0.0]
    environment: *environment
    ports:
      - 127.0.0.1:8080:8080

  sandbox-service:
    <<: *rookery
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: sandbox-service
        PACKAGES: mariadb-server
    command: [dev.rookery.sandbox.SandboxMain]
    environment:
      <<: *environment
      # Sandboxes listen on this container's address in the private network, and are registered under this name.
      ROOKERY_SANDBOX_HOST: sandbox-service

  sql-service:
    <<: *rookery
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: sql-service
    command: [dev.rookery.sqlservice.SqlMain]
    environment: *environment

volumes:
  home:
