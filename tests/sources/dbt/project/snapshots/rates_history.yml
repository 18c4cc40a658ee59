snapshots:
  - name: rates_history
    relation: ref('rates')
    config:
      unique_key: code
      strategy: check
      check_cols: [rate]
      hard_deletes: new_record
      snapshot_meta_column_names: {dbt_valid_from: since}
