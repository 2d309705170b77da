"""The hints that mark a finding as one that `agdr fix` repairs."""

FIX_HINT = "`agdr fix` repairs it"
UNSAFE_FIX_HINT = "`agdr fix --unsafe-fixes` renames the file, with the links to it"
