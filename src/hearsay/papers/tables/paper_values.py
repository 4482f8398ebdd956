"""As printed in Kochkina, Liakata and Zubiaga (2018), "All-in-one: Multi-task Learning for Rumour Verification"."""

TABLE_1_COLUMNS = ("threads", "branches", "posts", "true", "false", "unverified", "support", "deny", "query", "comment")
TABLE_1 = {
    "dev": (25, 215, 281, 10, 12, 3, 69, 11, 28, 173),
    "test": (28, 772, 1049, 8, 12, 8, 94, 71, 106, 778),
    "train": (272, 3030, 4238, 127, 50, 95, 841, 333, 330, 2734),
    "total": (325, 4017, 5568, 145, 74, 106, 1004, 415, 464, 3685),
}

TABLE_2_COLUMNS = ("threads", "posts", "rumours", "non-rumours", "true", "false", "unverified")
TABLE_2 = {
    "charliehebdo": (2079, 38268, 458, 1621, 193, 116, 149),
    "sydneysiege": (1221, 23996, 522, 699, 382, 86, 54),
    "ferguson": (1143, 24175, 284, 859, 10, 8, 266),
    "ottawashooting": (890, 12284, 470, 420, 329, 72, 69),
    "germanwings-crash": (469, 4489, 238, 231, 94, 111, 33),
    "putinmissing": (238, 835, 126, 112, 0, 9, 117),
    "prince-toronto": (233, 902, 229, 4, 0, 222, 7),
    "gurlitt": (138, 179, 61, 77, 59, 0, 2),
    "ebola-essien": (14, 226, 14, 0, 0, 14, 0),
    "total": (6425, 105354, 2402, 4023, 1067, 638, 697),
}

# Veracity's macro-F1 and accuracy. RumourEval holds only rumours, so no model with a detection head is run on it.
TABLE_3 = {
    "rumoureval": {
        "majority": (0.148, 0.286),
        "niletmrg": (0.539, 0.570),
        "branchlstm": (0.491, 0.500),
        "mtl2-stance": (0.558, 0.571),
    },
    "pheme-5": {
        "majority": (0.226, 0.511),
        "niletmrg": (0.339, 0.438),
        "branchlstm": (0.336, 0.454),
        "mtl2-stance": (0.376, 0.441),
        "mtl2-detection": (0.373, 0.410),
        "mtl3": (0.396, 0.492),
    },
    "pheme-9": {
        "majority": (0.205, 0.444),
        "niletmrg": (0.297, 0.360),
        "branchlstm": (0.259, 0.314),
        "mtl2-stance": (0.318, 0.357),
        "mtl2-detection": (0.345, 0.397),
        "mtl3": (0.405, 0.405),
    },
}

# MTL3 on PHEME-5.
TABLE_4_COLUMNS = {
    "macro-F1": "macro_f1",
    "accuracy": "accuracy",
    "F1 true": "f1_true",
    "F1 false": "f1_false",
    "F1 unverified": "f1_unverified",
}
TABLE_4 = {
    "charliehebdo": (0.327, 0.369, 0.502, 0.227, 0.251),
    "sydneysiege": (0.350, 0.575, 0.731, 0.153, 0.168),
    "ferguson": (0.189, 0.338, 0.058, 0.0, 0.508),
    "ottawashooting": (0.352, 0.645, 0.789, 0.168, 0.100),
    "germanwings-crash": (0.429, 0.420, 0.538, 0.358, 0.364),
}

# Kurtosis, entropy and the type-token ratio, each for stance, veracity and detection.
TABLE_5_COLUMNS = tuple(f"{figure} {task}" for figure in ("kurtosis", "entropy", "TTR") for task in "SVD")
TABLE_5: dict[str, tuple[float | None, ...]] = {
    "charliehebdo": (-0.73, -1.25, -0.18, 0.89, 1.08, 0.53, 0.2, 0.11, 0.07),
    "ottawashooting": (-0.83, 0.33, -1.99, 1.04, 0.82, 0.69, 0.19, 0.11, 0.09),
    "germanwings-crash": (-1.11, -0.86, -1.99, 0.99, 0.99, 0.69, 0.26, 0.16, 0.13),
    "sydneysiege": (-0.79, 0.71, -1.91, 1.01, 0.76, 0.68, 0.19, 0.11, 0.07),
    "ferguson": (-0.5, 17.44, -0.64, 0.99, 0.28, 0.56, 0.17, 0.09, 0.06),
    "ebola-essien": (-0.22, -3, -3, 1.01, 0, 0, 0.38, 0.27, 0.27),
    "putinmissing": (-1.55, 9.08, -1.98, 1.12, 0.26, 0.69, 0.49, 0.26, 0.24),
    "prince-toronto": (-1.05, 27.75, 53.26, 1.04, 0.14, 0.09, 0.36, 0.18, 0.18),
    "gurlitt": (None, 25.5, -1.95, None, 0.14, 0.68, None, 0.31, 0.25),
}
