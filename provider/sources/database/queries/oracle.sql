-- name: tables
SELECT owner, table_name, table_type, comments, owner, NULL
FROM all_tab_comments
WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N') AND table_name NOT LIKE 'BIN$%';
SELECT owner, mview_name, 'materialized view', comments, owner, NULL
FROM all_mview_comments WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N');

-- name: columns
SELECT owner, table_name, column_name, data_type, comments
FROM all_tab_columns LEFT JOIN all_col_comments USING (owner, table_name, column_name)
WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N') AND {only}
ORDER BY column_id;

-- name: views
-- The text is a LONG, which no UNION takes.
SELECT owner, view_name, text FROM all_views WHERE owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N');
SELECT owner, mview_name, query FROM all_mviews;

-- name: partition_keys
SELECT owner, name, column_name FROM all_part_key_columns WHERE object_type = 'TABLE' ORDER BY column_position;
