"""Reads what a search has recorded."""

import csv
import json
import sqlite3
from contextlib import closing, suppress


def table(output):
    with (output / "trials.csv").open() as file:
        return list(csv.DictReader(file))


def recorded(output):
    """Each trial's state and epochs so far, read without disturbing the search."""
    query = "SELECT trial_id, state, value_json FROM trials JOIN trial_user_attributes USING (trial_id)"
    query += " WHERE key = 'epochs'"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{output}/optuna.db?mode=ro", uri=True)) as database:
        return {trial: (state, json.loads(epochs)) for trial, state, epochs in database.execute(query)}
    return {}


def unfinished(output):
    return {trial: epochs for trial, (state, epochs) in recorded(output).items() if state == "RUNNING"}
