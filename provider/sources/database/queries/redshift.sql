-- name: tables
SELECT schema_name, table_name, table_type, remarks, table_owner, NULL
FROM svv_redshift_tables
WHERE database_name = current_database() AND schema_name <> 'information_schema' AND LEFT(schema_name, 3) <> 'pg_'
  AND LEFT(table_name, 8) <> 'mv_tbl__';
SELECT schemaname, tablename, 'external table', NULL, NULL, location
FROM svv_external_tables WHERE redshift_database_name = current_database();

-- name: columns
SELECT schema_name, table_name, column_name, data_type, remarks
FROM svv_all_columns WHERE database_name = current_database() AND {only}
ORDER BY ordinal_position;

-- name: views
SELECT schemaname, viewname, definition FROM pg_catalog.pg_views WHERE schemaname NOT IN ('information_schema', 'pg_catalog');

-- name: partition_keys
SELECT schemaname, tablename, columnname
FROM svv_external_columns WHERE redshift_database_name = current_database() AND part_key > 0
ORDER BY part_key;
