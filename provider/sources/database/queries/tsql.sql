-- name: tables
SELECT s.name, o.name, CASE o.type WHEN 'V' THEN 'view' ELSE 'table' END, CAST(p.value AS nvarchar(4000)), u.name, NULL
FROM {database}.sys.objects o
JOIN {database}.sys.schemas s ON s.schema_id = o.schema_id
LEFT JOIN {database}.sys.database_principals u ON u.principal_id = COALESCE(o.principal_id, s.principal_id)
LEFT JOIN {database}.sys.extended_properties p
  ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = 'MS_Description'
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0;

-- name: columns
SELECT s.name, o.name, c.name, COALESCE(TYPE_NAME(c.system_type_id), t.name), CAST(p.value AS nvarchar(4000))
FROM {database}.sys.objects o
JOIN {database}.sys.schemas s ON s.schema_id = o.schema_id
JOIN {database}.sys.columns c ON c.object_id = o.object_id
LEFT JOIN {database}.sys.types t ON t.user_type_id = c.user_type_id
LEFT JOIN {database}.sys.extended_properties p
  ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND {only}
ORDER BY o.object_id, c.column_id;

-- name: views
SELECT s.name, v.name, m.definition
FROM {database}.sys.views v
JOIN {database}.sys.schemas s ON s.schema_id = v.schema_id
JOIN {database}.sys.sql_modules m ON m.object_id = v.object_id;

-- name: partition_keys
SELECT s.name, t.name, c.name
FROM {database}.sys.tables t
JOIN {database}.sys.schemas s ON s.schema_id = t.schema_id
JOIN {database}.sys.index_columns i ON i.object_id = t.object_id AND i.index_id <= 1 AND i.partition_ordinal > 0
JOIN {database}.sys.columns c ON c.object_id = i.object_id AND c.column_id = i.column_id;
