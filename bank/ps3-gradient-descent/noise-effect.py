# %% right: literal
noise_effect = {"e_in": "rises", "e_out": "rises", "gap": "rises"}


# %% right: fromkeys
noise_effect = dict.fromkeys(["gap", "e_out", "e_in"], "Rises")


# %% right: read from the sweep
first, last = by_noise.outcomes[0], by_noise.outcomes[-1]
changes = {"e_in": last.e_in - first.e_in, "e_out": last.e_out - first.e_out}
changes["gap"] = changes["e_out"] - changes["e_in"]
noise_effect = {key: "rises" if change > 0 else "falls" for key, change in changes.items()}


# %% wrong: constant gap
noise_effect = {"e_in": "rises", "e_out": "rises", "gap": "stays"}


# %% wrong: training error falls
noise_effect = {"e_in": "falls", "e_out": "rises", "gap": "rises"}


# %% wrong: training error stays
noise_effect = {"e_in": "stays", "e_out": "rises", "gap": "rises"}


# %% wrong: gap left out
# hint: each of the keys
noise_effect = {"e_in": "rises", "e_out": "rises"}


# %% wrong: thinks the gap stays
noise_effect = dict(e_in="rises", e_out="rises", gap="stays")
