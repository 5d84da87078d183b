# Rookery with each service in a container of its own. See docs/services.md.
name: rookery

x-rookery: &rookery
  # Collects the processes that a service leaves running, such as sandboxes.
  init: true
  restart: unless-stopped
  # The one home, with settings, connections and the service token; and a place for dumps.
  volumes:
    - home:/var/lib/rookery
    - dumps:/dumps

x-environment: &environment
  ROOKERY_SANDBOX_SERVICE_URL: http://sandbox-service:7001
  ROOKERY_SCHEMA_SERVICE_URL: http://schema-service:7001
  ROOKERY_SQL_SERVICE_URL: http://sql-service:7001
  ROOKERY_UTILITY_WORKER_URL: http://utility-worker:7001
  SERVER_HOST: 0.0.0.0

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
    ROOKERY_TASK_STORE: mariadb://rookery@task-store:3306/tasks
    ROOKERY_DASHBOARD_URL: http://127.0.0.1:8000/dashboard
  depends_on:
    task-store:
      condition: service_healthy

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

  # Scale it with --scale utility-worker=N.
  utility-worker:
    <<: [*worker, *task-store-user]
    command: [dev.rookery.worker.WorkerMain]

  dashboard:
    <<: [*worker, *task-store-user]
    command: [dev.rookery.worker.DashboardMain]
    ports:
      - 127.0.0.1:8000:8000

  task-store:
    image: mariadb:10.11
    restart: unless-stopped
    environment:
      MARIADB_DATABASE: tasks
      MARIADB_USER: rookery
      MARIADB_PASSWORD_FILE: /var/lib/rookery/task-store.password
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes:
      - home:/var/lib/rookery:ro
      - tasks:/var/lib/mysql
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 2s
      retries: 60
    depends_on:
      task-store-password:
        condition: service_completed_successfully

  # Makes the store's password on the first start, and exits.
  task-store-password:
    <<: *worker
    restart: "no"
    entrypoint: [sh, -c]
    command:
      - cd /var/lib/rookery && umask 077 && { [ -s task-store.password ] || head -c 32 /dev/urandom | base64 >task-store.password; }

volumes:
  home:
  dumps:
  tasks:
