import pickle

from mww_plugin.common.memory_cache import Cache, Slot


def test_the_entries_used_last_are_kept_under_keys_that_need_no_hash():
    cache, slot = Cache(), Slot("test", size=2)
    first, second = (cache.get(slot, {"well": name}, object) for name in "AB")
    assert cache.get(slot, {"well": "A"}, object) is first
    cache.get(slot, {"well": "C"}, object)
    assert cache.get(slot, {"well": "A"}, object) is first
    assert cache.get(slot, {"well": "B"}, object) is not second
    cache.forget(slot, {"well": "A"})
    assert cache.get(slot, {"well": "A"}, object) is not first


def test_only_portable_work_goes_to_another_process():
    cache, slots = Cache(), (Slot("goes", portable=True), Slot("stays"))
    for slot in slots:
        cache.get(slot, None, lambda: "old")
    sent = pickle.loads(pickle.dumps(cache.portable()))
    assert [sent.get(slot, None, lambda: "new") for slot in slots] == ["old", "new"]
