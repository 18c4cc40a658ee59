store: {path: fieldline.db}

warehouses:
  dwh: {conn_id: dwh}

sources:
  dwh_tables: {type: database, warehouse: dwh}
  etl: {type: sql_files, warehouse: dwh, path: "etl/**/*.sql", marker: "markers/etl_done_${bizdate}.flag"}
  omni: {type: omni, conn_id: omni, connections: {Production: dwh}}
  datalens: {type: datalens, conn_id: datalens, connections: {Warehouse: dwh}}

rules: ["rules/*.yaml"]
alerts:
  data-team: {type: webhook, conn_id: chat, severities: [warn, fail], markup: plain}

tags:
  personal: {columns: [raw.customers.email], stop_at: [email_hash]}

dags:  # a real deployment would wait for the marker, and try again
  marker_timeout: 0
  poke_interval: 1
  default_args: {retries: 0}
