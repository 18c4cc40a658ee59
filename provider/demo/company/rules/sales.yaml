- table: raw.orders
  warehouse: dwh
  partition: "CAST(created_at AS DATE) = '${bizdate}'"
  rules:
    - {type: not_null, column: customer_id}
    - {type: unique, column: id}
    - {type: range, column: amount_cents, min: 0}
    - {type: accepted_values, column: status, values: [paid, cancelled]}

- table: mart.support_load
  warehouse: dwh
  rules:
    - {type: row_count, min: 1}
    - {type: range, column: hours_to_solve, min: 0, max: 72}
