"""Play as a Parquet file, with a row for each decision. pyarrow is imported only when a file is used."""
