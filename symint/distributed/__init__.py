"""Starting Ray, and the jobs that run on it. Import the job modules only inside `cluster.connect`."""
