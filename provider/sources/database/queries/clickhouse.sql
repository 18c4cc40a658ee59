-- name: tables
SELECT database, name, multiIf(engine = 'View', 'view', engine = 'MaterializedView', 'materialized view', 'table'),
       comment, NULL, NULL
FROM system.tables
WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary AND NOT startsWith(name, '.inner');

-- name: columns
SELECT database, table, name, type, comment
FROM system.columns WHERE lower(database) NOT IN ('system', 'information_schema') AND {only}
ORDER BY position;

-- name: views
SELECT database, name, create_table_query
FROM system.tables WHERE engine IN ('View', 'MaterializedView') AND lower(database) != 'information_schema';

-- name: partition_keys
SELECT database, table, name FROM system.columns WHERE is_in_partition_key AND {only} ORDER BY position;

-- name: partition_values
SELECT DISTINCT database, table, partition FROM system.parts WHERE active AND partition_id != 'all';
