# The paper's grid, for iSSD under GOOD's leaderboard protocol.
includes: [iSSD.yaml]
