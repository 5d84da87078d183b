# Shared by the team
- name: shop
  ssh: {key: ~/.ssh/ops, user: "ops", host: bastion}
  db: &shop
    password: hunter2
    host: db.internal
    port: "3307"
    user: 'zoë'
    database: shop
    driver: native
- name: replica
  env: Staging
  db:
    <<: *shop
    host: replica.internal
  mask:
    columns: [iban]
- name: reports
  env: development
  db: {host: "", user: "", database: "", password: ""}
  redash: {url: "https://redash.internal/acme/", api_key: hunter2, data_source_id: 3}
- {url: "postgres://app:hunter2@pg.internal/shop", name: events, env: development, read_only: no}
- name: typo
  url: sqlite:///a.db
  readonly: true
