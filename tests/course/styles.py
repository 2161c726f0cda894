"""Model-written answers in many styles, for measuring how well copies are told from chance.

In a recipe, `<<a|b>>` is a choice that each student makes alone, the earlier options more often.
`UNUSUAL` holds the answers that get copied. The thresholds were set on these exercises.
"""

import re

RECIPES = {
    ("bias-variance", 1): [
        """def largest_gap(human, train, train_dev, dev, test):
    a = train - human
    b = train_dev - train
    c = dev - train_dev
    d = test - dev
<<    m = max(a, b, c, d)
    if m == a:
        return "bias"
    elif m == b:
        return "variance"
    elif m == c:
        return "mismatch"
    else:
        return "dev_overfitting"|    names = ["bias", "variance", "mismatch", "dev_overfitting"]
    return names[np.argmax([a, b, c, d])]|    if a > b and a > c and a > d:
        return "bias"
    if b > c and b > d:
        return "variance"
    if c > d:
        return "mismatch"
    return "dev_overfitting">>""",
        """def largest_gap(human, train, train_dev, dev, test):
    names = ["bias", "variance", "mismatch", "dev_overfitting"]
    gaps = <<[train - human, train_dev - train, dev - train_dev, test - dev]|np.diff([human, train,
        train_dev, dev, test])>>
    return names[<<np.argmax(gaps)|gaps.index(max(gaps))|int(np.argmax(gaps))>>]""",
    ],
    ("bias-variance", 4): [
        """def next_step(model, X, y, goal):
<<    A, B, a, b = train_test_split(X, y, test_size=0.2, random_state=0)
    model.fit(A, a)
    fit = 1 - model.score(A, a)
    new = 1 - model.score(B, b)|    A, B, a, b = train_test_split(X, y, shuffle=True, stratify=y)
    model.fit(A, a)
    fit = np.mean(model.predict(A) != a)
    new = np.mean(model.predict(B) != b)|    cv = KFold(n_splits=5, shuffle=True, random_state=42)
    found = cross_validate(model, X, y, cv=cv, return_train_score=True)
    fit = 1 - found["train_score"].mean()
    new = 1 - found["test_score"].mean()|    new = 1 - cross_val_score(model, X, y, cv=5).mean()
    fit = 1 - model.fit(X, y).score(X, y)>>
<<|    print(fit, new)>>
    if new <<<=|<>> goal:
        return "ship"
    <<elif|if>> fit <<>|>=>> goal:
        return "bigger model"
    <<else:
        |>>return "more rows"
"""
    ],
    ("splits", 5): [
        """def backtest(model, X, y, month, delay):
    predictions = <<np.full(len(y), np.nan)|np.zeros(len(y)) * np.nan|np.full(y.shape, np.nan)>>
    for now in np.unique(month):
        test = np.flatnonzero(month == now)
        train = <<np.flatnonzero(month + delay <= now)|np.flatnonzero(month <= now - delay)
            |np.where(month <= now - delay)[0]|np.arange(len(y))[now - month >= delay]>>
        if len(train)<<| > 0>>:
            predictions[test] = clone(model).fit(X[train], y[train]).predict(X[test])
<<|        else:
            predictions[test] = np.nan>>
    return predictions"""
    ],
    ("splits", 7): [
        """codes = <<[c for c in coughs.columns if c.startswith("code")]
    |coughs.filter(like="code").columns|[f"code_{c}" for c in "abcdefgh"]>>
X = <<coughs[[f"sound_{i}" for i in range(1, 9)]]|coughs.filter(like="sound")
    |coughs[[c for c in coughs.columns if c.startswith("sound")]]>>
y = <<coughs["complaint"]|coughs.complaint>>
for c in codes:
    print(c, <<coughs[c].nunique()|coughs.groupby(c)["complaint"].nunique().max()
        |coughs[c].value_counts().unique()|coughs.groupby(c).size().describe()>>)
patient_column = "code_<<a|b|c|d>>"
scores = cross_val_score(KNeighborsClassifier(1), X, y,
    <<groups=coughs[patient_column], cv=LeaveOneGroupOut()|cv=LeaveOneGroupOut(),
    groups=coughs[patient_column]>>)
honest_accuracy = <<scores.mean()|np.mean(scores)|float(scores.mean())>>"""
    ],
    ("bias-variance", 2): [
        """def split_error(predictions, truth):
    mean = <<predictions.mean(axis=0)|np.mean(predictions, axis=0)|predictions.mean(0)
        |predictions.sum(axis=0) / len(predictions)>>
    bias = <<np.mean((mean - truth) ** 2)|((mean - truth) ** 2).mean()
        |np.square(mean - truth).mean()>>
    variance = <<np.mean(np.var(predictions, axis=0))|predictions.var(axis=0).mean()
        |((predictions - mean) ** 2).mean(axis=0).mean()|np.mean((predictions - mean) ** 2)>>
    return <<bias, variance|(bias, variance)|float(bias), float(variance)>>"""
    ],
    ("bias-variance", 5): [
        """def human_error(ratings):
<<    errors = 0
    total = 0|    errors, total = 0, 0|    errors = total = 0>>
    for row in ratings:
<<        for i, r in enumerate(row):|        for i in range(len(row)):
            r = row[i]>>
<<            others = row[:i] + row[i + 1:]
            m = np.mean(others)|            m = (sum(row) - r) / (len(row) - 1)
|            m = np.mean(np.delete(row, i))
|            m = np.mean([x for j, x in enumerate(row) if j != i])>>
            if r == 0 or m == 0:
                continue
            total += 1
            if <<np.sign(r) != np.sign(m)|r * m < 0|(r > 0) != (m > 0)>>:
                errors += 1
    return errors / total"""
    ],
    ("splits", 3): [
        """def point_632_plus(y, fitted, out_of_bag):
    e = <<np.mean(y != fitted)|(y != fitted).mean()|np.sum(y != fitted) / len(y)>>
<<    gamma = 0
    for c in np.unique(y):
        p = np.mean(y == c)
        q = np.mean(fitted == c)
        gamma += p * (1 - q)
|    gamma = sum((y == c).mean() * (1 - (fitted == c).mean()) for c in set(y))
|    classes = np.unique(y)
    p = np.array([np.mean(y == c) for c in classes])
    q = np.array([np.mean(fitted == c) for c in classes])
    gamma = np.sum(p * (1 - q))>>
<<    if out_of_bag <= e:
        R = 0
    else:
        R = (out_of_bag - e) / (gamma - e)
|    R = (out_of_bag - e) / (gamma - e) if out_of_bag > e else 0
|    R = max(0, (out_of_bag - e) / (gamma - e))>>
    w = 0.632 / (1 - 0.368 * R)
    return (1 - w) * e + w * out_of_bag"""
    ],
    ("splits", 4): [
        """def choose(models, X, y, speakers):
<<    best, top = None, -1|    best = None
    top = 0|    best, top = None, -np.inf>>
    for name, model in models.items():
<<        scores = cross_val_score(model, X, y, groups=speakers, cv=LeaveOneGroupOut())
|        scores = []
        for s in np.unique(speakers):
            test = speakers == s
            model.fit(X[~test], y[~test])
            scores.append(model.score(X[test], y[test]))|        scores = []
        for train, test in LeaveOneGroupOut().split(X, y, speakers):
            m = clone(model).fit(X[train], y[train])
            scores.append(accuracy_score(y[test], m.predict(X[test])))>>
        score = <<np.mean(scores)|sum(scores) / len(scores)>>
        if score > top:
<<            best, top = name, score|            top = score
            best = name>>
    return best, top"""
    ],
}

UNUSUAL = {
    ("bias-variance", 1): [
        """def largest_gap(human, train, train_dev, dev, test):
    ladder = (human, train, train_dev, dev, test)
    labels = "bias variance mismatch dev_overfitting".split()
    winner, height = None, float("-inf")
    for label, (low, high) in zip(labels, zip(ladder[:-1], ladder[1:])):
        if high - low > height:
            winner, height = label, high - low
    return winner""",
        """def largest_gap(human, train, train_dev, dev, test):
    steps = pd.Series([human, train, train_dev, dev, test])
    steps.index = ["start", "bias", "variance", "mismatch", "dev_overfitting"]
    rises = steps.diff().dropna().sort_values(ascending=False)
    return str(rises.index[0])""",
    ],
    ("bias-variance", 4): [
        """def next_step(model, X, y, goal):
    order = np.random.RandomState(7).permutation(len(y))
    cut = int(0.75 * len(order))
    seen, unseen = order[:cut], order[cut:]
    model.fit(X[seen], y[seen])
    wrong = [(model.predict(X[part]) != y[part]).sum() / part.size for part in (seen, unseen)]
    if wrong[1] <= goal:
        return "ship"
    return ["more rows", "bigger model"][int(wrong[0] > goal)]""",
        """def next_step(model, X, y, goal):
    sizes, fit, new = learning_curve(model, X, y, train_sizes=[0.5, 1.0], shuffle=True)
    floor, ceiling = 1 - fit[-1].mean(), 1 - new[-1].mean()
    verdict = "more rows"
    if floor > goal * 1.05:
        verdict = "bigger model"
    if not ceiling > goal:
        verdict = "ship"
    return verdict""",
    ],
    ("splits", 5): [
        """def backtest(model, X, y, month, delay):
    out = [float("nan")] * len(y)
    for now in sorted(set(month.tolist())):
        known = [i for i, t in enumerate(month) if now - t > delay - 1]
        if known == []:
            continue
        fitted = clone(model).fit(X.take(known, axis=0), y.take(known))
        for i in np.nonzero(month == now)[0]:
            out[i] = fitted.predict(X[i].reshape(1, -1)).item()
    return np.asarray(out)"""
    ],
    ("splits", 7): [
        """summary = coughs.melt(id_vars="complaint", value_vars=list(coughs.columns[-8:]))
purity = summary.groupby(["variable", "value"]).complaint.agg(["nunique", "size"])
ranked = purity.groupby(level=0).mean().query("nunique == 1").sort_values("size")
patient_column = ranked.index[-1]
hits = []
for who, own in coughs.groupby(patient_column):
    rest = coughs.drop(own.index)
    knn = KNeighborsClassifier(1).fit(rest.iloc[:, :8], rest.complaint)
    hits += list(knn.predict(own.iloc[:, :8]) == own.complaint)
honest_accuracy = sum(hits) / len(hits)"""
    ],
    ("bias-variance", 2): [
        """def split_error(predictions, truth):
    m, n = predictions.shape
    totals = [0.0, 0.0]
    for j in range(n):
        column = predictions[:, j]
        centre = sum(column) / m
        totals[0] += pow(centre - truth[j], 2)
        totals[1] += sum(pow(value - centre, 2) for value in column) / m
    return totals[0] / n, totals[1] / n"""
    ],
    ("bias-variance", 5): [
        """def human_error(ratings):
    table = pd.Series(ratings).explode().astype(float).to_frame("own")
    table["rest"] = table.groupby(level=0).own.transform("sum") - table.own
    table = table[table.ne(0).all(axis=1)]
    return (table.own.gt(0) ^ table.rest.gt(0)).mean()""",
        """def human_error(ratings):
    tally = Counter()
    for sentence in ratings:
        queue = deque(sentence)
        for _ in sentence:
            mine = queue.popleft()
            tally[int(np.sign(mine * sum(queue)))] += 1
            queue.append(mine)
    return tally[-1] / (tally[-1] + tally[1])""",
    ],
    ("splits", 3): [
        """def point_632_plus(y, fitted, out_of_bag):
    grid = np.not_equal.outer(y, fitted)
    apparent, chance = np.trace(grid) / len(y), grid.sum() / grid.size
    rate = np.clip((out_of_bag - apparent) / (chance - apparent), 0, None)
    return apparent + (out_of_bag - apparent) * 632 / (1000 - 368 * rate)"""
    ],
    ("splits", 4): [
        """def choose(models, X, y, speakers):
    folds = GroupKFold(n_splits=len(set(speakers)))
    board = []
    for key in list(models):
        guesses = cross_val_predict(models[key], X, y, groups=speakers, cv=folds)
        right = pd.Series(guesses == np.asarray(y)).groupby(np.asarray(speakers)).mean()
        board.append((right.mean(), key))
    board.sort(reverse=True)
    return board[0][::-1]"""
    ],
}

WRITTEN = {
    ("bias-variance", 6): [
        "We are not overfitting. The gap between training and train-dev is only 1 point, while the "
        "gap between train-dev and dev is 9 points, which is data mismatch. Buying more general "
        "speech would gain at most 1 point. We should collect more taxi data or add taxi noise to "
        "the training set. I would measure human error on taxi audio.",
        "I don't think we are overfitting. The gap between training and train-dev is only 1%, and "
        "the gap between train-dev and dev is 9%. This means the problem is data mismatch. More "
        "general speech would help very little. Instead we should record more data in taxis. If "
        "human error on taxi audio is also 15%, I would change my mind.",
        "This is data mismatch, not overfitting. Bias is 1%, variance is 1% and mismatch is 9%. "
        "Another 50,000 hours would gain at most 1 point. It is better to collect more taxi data "
        "or add taxi noise to the general speech. Measuring human error on the taxi data could "
        "change my mind.",
        "Dear manager, the model does almost as well on unseen general speech (6%) as on the "
        "training set (5%), so variance is small. The big jump comes with taxis. The purchase is "
        "likely to gain less than a point. Spend it on in-car recordings, and check how well "
        "people do on them.",
        "Overfitting would show up as a large gap between training and train-dev error, but it is "
        "5% vs 6%. The jump from 6% to 15% is caused by the different distribution. Buying more of "
        "the same will not fix this. I propose fine-tuning on taxi recordings. One measurement "
        "that could change my mind is human error on the dev set.",
        "Our engine is fine; it has just never sat in a cab. Of eleven points above people, nine "
        "come from the change of scene. Doubling the corpus buys a sliver. Put microphones in "
        "fifty cars for a month, and have two typists try the dev clips first.",
        "The main problem is data mismatch, because the error goes from 6% on train-dev to 15% on "
        "dev. Variance is only 1%, so more general speech would gain at most 1%. We should collect "
        "more taxi data instead. One measurement that could change my mind is human error on taxi "
        "speech: if it is near 15%, the audio is just hard.",
        "No. Dev and test agree, train and train-dev nearly agree, and all the damage lies between "
        "the two pairs. Expect 14% at best after the purchase. Synthesising road noise is cheaper. "
        "A learning curve that was still steep would persuade me otherwise.",
    ],
    ("splits", 6): [
        "There are several problems. The features were selected on the whole dataset, which leaks "
        "the test labels. The same patient can be in both the training and the test set. The "
        "best of 200 models was chosen on the test set, so 96% is optimistic. I would split "
        "by patient and by time, and use the test set only once.",
        "First, feature selection was done on the whole dataset before the split, which is "
        "leakage. Second, scans of the same patient can be in both the training and the test set. "
        "Third, 200 models were compared on the test set. "
        "I would hold out the 2023 patients, use grouped "
        "cross-validation for tuning, and use the test set only once.",
        "The 96% is too optimistic. Feature selection was done before the split, so it saw the "
        "test labels. A random split puts the same patient in both train and test. Trying 200 "
        "models overfits the test set. I would split by patient and by time, put the feature "
        "selection in a pipeline, and evaluate once.",
        "With thirteen scans a head, the model may simply recognise people. It also peeked twice: "
        "once to pick columns and once to pick a winner. Lock the last year's newcomers in a "
        "drawer, do everything else without them, and open it a single time.",
        "The report claims accuracy on new patients, but the test set has no new patients. It "
        "claims accuracy next year, but ignores time. The best of 200 scores is biased upwards. An "
        "evaluation that I would trust trains on 2019 to 2022 and tests on unseen patients from "
        "2023, with feature selection inside each fold.",
        "Leakage everywhere: correlation filter fitted on all rows, repeated patients across the "
        "split, and a winner's curse from model shopping. Use nested GroupKFold, then a final "
        "prospective cohort, and bootstrap over patients for the interval.",
        "The split should be by patient, because otherwise the same patient is in both the "
        "training and the test set. The features should be selected on the training set only. The "
        "models should be compared on a validation set, and the test set should be used only once. "
        "The test set should be from the latest year.",
        "I would not trust this number. Choosing 50 features with all the labels already uses the "
        "test data, and picking the best of 200 uses it again. Scanners also drift over five "
        "years. Keep a later group of different people aside until the very end.",
    ],
}


def independent_code(key, random):
    def choose(choice):
        options = choice[1].split("|")
        return random.choices(options, [2**-i for i in range(len(options))])[0]

    return re.sub(r"<<(.*?)>>(?!>)", choose, random.choice(RECIPES[key]), flags=re.DOTALL)


def disguised_code(code, random):
    """New variable names, quotes, comments and spacing, and sometimes an extra line."""
    for position, name in enumerate(set(re.findall(r"(?m)^ *(?:for )?(\w+)(?:,| =| in)", code))):
        code = re.sub(rf"(?<![\w.\"]){name}\b", f"my_{position}", code)
    lines = code.replace('"', "'").replace(", ", " ,").splitlines()
    lines = [line + random.choice(["", "  # my idea", "\n"]) for line in lines]
    if random.random() < 0.5:
        lines.insert(random.randrange(1, len(lines)), "    print('here')")
    return "\n".join(lines)


def disguised_prose(text, random):
    """The sentences in another order, with one word in twenty changed."""
    sentences = text.split(". ")
    random.shuffle(sentences)
    words = ".\n".join(sentences).split(" ")
    return " ".join("really" if random.random() < 0.05 else word for word in words)
