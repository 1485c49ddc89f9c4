-- JSON, because most studies have neither, and DuckDB 1.0 cannot read a column of empty lists.
alter table raw.studies add column trials json;
alter table raw.studies add column tests json;
