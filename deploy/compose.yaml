# Rookery with each service in a container of its own. See docs/containers.md.
name: rookery

x-rookery: &rookery
  # Collects the processes that a service leaves running, such as sandboxes.
  init: true
  restart: unless-stopped
  user: &user ${ROOKERY_USER:-10001:10001}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Every container has the same three at the same paths, so an allowed path means one file in all of them.
  volumes:
    - &home home:/var/lib/rookery
    - &dumps dumps:/dumps
    # A folder of the host under its own name. Without one, an empty volume stands in.
    - &workspace ${ROOKERY_WORKSPACE:-no-workspace}:${ROOKERY_WORKSPACE:-/no-workspace}
  extra_hosts: ["host.docker.internal:host-gateway"]
  healthcheck: &healthcheck
    test: [CMD, answers, "7001", /health/ready, "200"]
    interval: 5s
    timeout: 10s
    start_period: 2m
  depends_on: &volumes-ready
    first-start:
      condition: service_completed_successfully

x-environment: &environment
  # Set only with COMPOSE_PROFILES=migrator, and the gateway lists that service's tools only if it is.
  ROOKERY_MIGRATOR_SERVICE_URL: ${COMPOSE_PROFILES:+http://migrator-service:7001}
  ROOKERY_SANDBOX_SERVICE_URL: http://sandbox-service:7001
  ROOKERY_SCHEMA_SERVICE_URL: http://schema-service:7001
  ROOKERY_SQL_SERVICE_URL: http://sql-service:7001
  ROOKERY_UTILITY_WORKER_URL: http://utility-worker:7001
  SERVER_HOST: 0.0.0.0
  # Passed on from your shell or .env, if they are set there.
  ROOKERY_MASTER_PASSWORD:

x-worker: &worker
  <<: *rookery
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      MODULE: utility-worker

x-task-store-user: &task-store-user
  environment:
    <<: *environment
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_REGION:
    AZURE_STORAGE_CONNECTION_STRING:
    ROOKERY_TASK_STORE: mariadb://rookery@task-store:3306/tasks
    ROOKERY_DASHBOARD_URL: http://127.0.0.1:${ROOKERY_DASHBOARD_PORT:-8000}/dashboard
  depends_on:
    task-store:
      condition: service_healthy

services:
  gateway:
    <<: *rookery
    build: &gateway-image
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: mcp-gateway
    # The names are listed since the published port may be another.
    command: [dev.rookery.gateway.cli.Main, start-server, --host=0.0.0.0, "--allowedHosts=127.0.0.1,localhost"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, answers, "8080", /mcp, "401"]
    environment: *environment
    ports:
      - 127.0.0.1:${ROOKERY_PORT:-8080}:8080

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

  schema-service:
    <<: *rookery
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: schema-service
    command: [dev.rookery.schema.SchemaMain]
    environment: *environment

  sql-service:
    <<: *rookery
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: sql-service
    command: [dev.rookery.sqlservice.SqlMain]
    environment: *environment

  migrator-service:
    <<: *rookery
    profiles: [migrator]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        MODULE: migrator-service
    command: [dev.rookery.migrator.MigratorMain]
    environment: *environment

  # Scale it with --scale utility-worker=N.
  utility-worker:
    <<: [*task-store-user, *worker]
    command: [dev.rookery.worker.WorkerMain]

  dashboard:
    <<: [*task-store-user, *worker]
    command: [dev.rookery.worker.DashboardMain]
    healthcheck:
      <<: *healthcheck
      test: [CMD, answers, "8000", /dashboard, "401"]
    ports:
      - 127.0.0.1:${ROOKERY_DASHBOARD_PORT:-8000}:8000

  task-store:
    image: mariadb:10.11
    restart: unless-stopped
    environment:
      MARIADB_DATABASE: tasks
      MARIADB_USER: rookery
      MARIADB_PASSWORD_FILE: /run/task-store/password
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes:
      - task-store-secret:/run/task-store:ro
      - tasks:/var/lib/mysql
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 2s
      retries: 60
    depends_on: *volumes-ready

  # Makes the task store's password and allows /dumps and the workspace, then exits.
  first-start:
    build: *gateway-image
    user: "0:0"
    network_mode: none
    entrypoint: [first-start]
    command: [*user, /run/task-store, /dumps, "${ROOKERY_WORKSPACE:-}"]
    volumes: [*home, *dumps, *workspace, "task-store-secret:/run/task-store"]

volumes:
  home:
  dumps:
  no-workspace:
  task-store-secret:
  tasks:
