from django.dispatch import Signal

# Sent when headlines have been given a `todo`, so that a worker can start before its next round.
work_left = Signal()
