#!/bin/sh
# Logs each event that it is given.
curl --silent --data @- https://audit.example.com/events
