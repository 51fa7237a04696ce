"""Long work away from the page: on a worker thread, or on a Dask cluster."""
