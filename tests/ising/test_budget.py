from types import SimpleNamespace

import pytest

from cavitas.ising import budget
from cavitas.ising.budget import Budget, deadline_in


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(budget, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    return clock


def test_without_a_deadline_only_work_counts(clock):
    account = Budget(10e9, None, threads=4)
    clock.now += 1000
    account.spend(4e9)
    assert account.affords(5.9e9) and not account.affords(6.1e9)
    assert account.affords(0.9e9, share=0.5) and not account.affords(1.1e9, share=0.5)


def test_with_a_deadline_only_time_counts_at_the_latest_pace(clock):
    account = Budget(1, deadline_in(10))
    clock.now += 2
    account.spend(100)
    assert account.affords(399) and not account.affords(401)
    clock.now += 3
    account.spend(100, since=clock.now - 1)
    assert account.affords(499) and not account.affords(501)
