"""The tables and views of a Hive Metastore, over Thrift."""
