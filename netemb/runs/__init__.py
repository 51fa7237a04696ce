"""From a spec to a result, and what becomes of results: the store, the job queue, exports."""
