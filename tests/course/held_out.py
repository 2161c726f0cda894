"""Model-written answers to exercises on which no threshold for similarity was set.

Each was written whole, as by a student who saw only the task. Some are wrong.
"""

SMOTE = [
    """nn = NearestNeighbors(n_neighbors=k + 1).fit(rare)
    idx = nn.kneighbors(rare, return_distance=False)[:, 1:]
    new = []
    for _ in range(n_new):
        i = rng.integers(len(rare))
        j = rng.choice(idx[i])
        new.append(rare[i] + rng.random() * (rare[j] - rare[i]))
    return np.array(new)""",
    """out = []
    for _ in range(n_new):
        i = rng.integers(len(rare))
        d = np.linalg.norm(rare - rare[i], axis=1)
        near = np.argsort(d)[1 : k + 1]
        j = rng.choice(near)
        t = rng.random()
        out.append(rare[i] + t * (rare[j] - rare[i]))
    return np.array(out)""",
    """result = np.zeros((n_new, rare.shape[1]))
    for n in range(n_new):
        row = rare[rng.integers(0, rare.shape[0])]
        dist = np.sqrt(((rare - row) ** 2).sum(axis=1))
        other = rare[rng.choice(dist.argsort()[1 : k + 1])]
        result[n] = row + rng.uniform(0, 1) * (other - row)
    return result""",
    """from scipy.spatial.distance import cdist
    D = cdist(rare, rare)
    np.fill_diagonal(D, np.inf)
    nbrs = np.argsort(D, axis=1)[:, :k]
    a = rng.integers(0, len(rare), n_new)
    b = nbrs[a, rng.integers(0, k, n_new)]
    u = rng.random((n_new, 1))
    return (1 - u) * rare[a] + u * rare[b]""",
    """samples = []
    for i in range(n_new):
        index = rng.integers(len(rare))
        point = rare[index]
        distances = np.linalg.norm(rare - point, axis=1)
        distances[index] = np.inf
        nearest = np.argsort(distances)[:k]
        neighbour = rare[rng.choice(nearest)]
        samples.append(point + rng.uniform() * (neighbour - point))
    return np.array(samples)""",
    """from scipy.spatial import KDTree
    base = rng.choice(rare, size=n_new)
    _, found = KDTree(rare).query(base, k=k + 1)
    partner = rare[found[np.arange(n_new), rng.integers(1, k + 1, size=n_new)]]
    return base + rng.random(n_new)[:, None] * (partner - base)""",
    """rows = []
    while len(rows) < n_new:
        p = rng.choice(len(rare))
        others = [q for q in range(len(rare)) if q != p]
        others.sort(key=lambda q: np.sum((rare[q] - rare[p]) ** 2))
        q = others[rng.integers(k)]
        w = rng.uniform()
        rows.append(w * rare[p] + (1 - w) * rare[q])
    return np.vstack(rows)""",
    """model = NearestNeighbors(n_neighbors=k + 1)
    model.fit(rare)
    distances, indices = model.kneighbors(rare)
    synthetic = np.empty((n_new, rare.shape[1]))
    for s in range(n_new):
        i = rng.integers(0, len(rare))
        j = indices[i, rng.integers(1, k + 1)]
        gap = rng.random()
        synthetic[s] = rare[i] + gap * (rare[j] - rare[i])
    return synthetic""",
    """new_rows = []
    for _ in range(n_new):
        x = rare[rng.integers(len(rare))]
        order = np.argsort(np.linalg.norm(rare - x, axis=1))
        z = rare[order[rng.integers(k)]]
        new_rows.append(x + rng.random(len(x)) * (z - x))
    return np.array(new_rows)""",
    """n, d = rare.shape
    diff = rare[:, np.newaxis, :] - rare[np.newaxis, :, :]
    squared = np.sum(diff**2, axis=-1)
    knn = np.argsort(squared, axis=1)[:, 1 : k + 1]
    first = rng.choice(n, size=n_new)
    second = np.array([rng.choice(knn[i]) for i in first])
    lam = rng.uniform(0, 1, size=n_new).reshape(-1, 1)
    return rare[first] * lam + rare[second] * (1 - lam)""",
]
STOP_AT = [
    """for i in range(1, len(sizes) - 1):
        if scores[i] > baseline:
            ratio = (scores[i] - scores[i - 1]) / (scores[i] - baseline)
            if ratio <= alpha * sizes[i + 1]:
                return sizes[i]
    return sizes[-1]""",
    """for i in range(1, len(sizes) - 1):
        if scores[i] <= baseline:
            continue
        gain = scores[i] - scores[i - 1]
        margin = scores[i] - baseline
        if gain / margin <= alpha * sizes[i + 1]:
            return sizes[i]
    return sizes[-1]""",
    """n = len(sizes)
    for i in range(1, n - 1):
        top = scores[i] - scores[i - 1]
        bottom = scores[i] - baseline
        if bottom > 0 and top / bottom <= alpha * sizes[i + 1]:
            return sizes[i]
    return sizes[n - 1]""",
    """i = 1
    while i < len(sizes) - 1:
        if scores[i] > baseline:
            left = (scores[i] - scores[i - 1]) / (scores[i] - baseline)
            right = alpha * sizes[i + 1]
            if left <= right:
                break
        i += 1
    return sizes[i]""",
    """for size, later, before, now in zip(sizes[1:], sizes[2:], scores, scores[1:]):
        if now > baseline and now - before <= alpha * later * (now - baseline):
            return size
    return sizes[-1]""",
    """s = np.array(scores)
    lead = s[1:-1] - baseline
    ok = (lead > 0) & (np.diff(s)[:-1] <= alpha * np.array(sizes[2:]) * lead)
    if ok.any():
        return sizes[int(np.argmax(ok)) + 1]
    return sizes[-1]""",
    """for i in range(1, len(scores) - 1):
        improvement = (scores[i] - scores[i - 1]) / (scores[i] - baseline)
        if scores[i] > baseline and improvement <= alpha * sizes[i + 1]:
            return sizes[i]
    return sizes[len(sizes) - 1]""",
    """answer = sizes[-1]
    for stage, score in enumerate(scores[:-1]):
        if stage == 0 or not score > baseline:
            continue
        if (score - scores[stage - 1]) / (score - baseline) <= alpha * sizes[stage + 1]:
            answer = sizes[stage]
            break
    return answer""",
    """for i in range(1, len(sizes) - 1):
        if scores[i] > baseline:
            value = (scores[i] - scores[i - 1]) / (scores[i] - baseline)
            if value <= alpha * sizes[i + 1]:
                return sizes[i]
    return sizes[-1]""",
    """def qualifies(i):
        if scores[i] <= baseline:
            return False
        return (scores[i] - scores[i - 1]) / (scores[i] - baseline) <= alpha * sizes[i + 1]
    stages = [i for i in range(1, len(sizes) - 1) if qualifies(i)]
    return sizes[stages[0]] if stages else sizes[-1]""",
]
POTHOLES = [
    "The first bias is selection bias, because only people with a smartphone can report a pothole, "
    "so poorer areas are under-represented. The second is a feedback loop: crews go where the "
    "model points and find more potholes there. The AUC does not reassure me because the held-out "
    "reports have the same bias as the training data. I would inspect a random sample of streets.",
    "One bias is sampling bias: the reports come from people who have the app, who tend to be "
    "younger and richer. Another is a feedback loop, since crews only record potholes where the "
    "model sends them. The AUC of 0.93 is measured on the same biased labels, so it only shows "
    "that the model predicts reports. To settle the matter, survey a random sample of streets.",
    "Streets in poor neighbourhoods get fewer reports because fewer people use the app, so they "
    "are labelled as fine. Also the model creates its own future labels, which makes the first "
    "problem worse every year. The held-out data comes from the same process, so a high AUC means "
    "little. The city should send inspectors to randomly chosen streets in every district.",
    "No report is not the same as no pothole. Busy commuter roads will be flagged many times and "
    "quiet estates never. Then the crews pile extra positives on to the roads already favoured. "
    "Scoring against those labels rewards the model for copying the pattern. Put cameras on the "
    "bin lorries, which drive down every road, and compare.",
    "There is reporting bias, as not everyone has a smartphone or uses the app. There is also "
    "confirmation bias, because the crews go where the model points and the potholes they see "
    "join next year's labels. The AUC does not reassure me because the test set is biased in the "
    "same way. We need ground truth from a random sample of streets, independent of the model.",
    "Bias 1: coverage. Elderly and low-income residents are less likely to use the app. Bias 2: "
    "feedback. Predictions decide where we look, and where we look decides the labels. An AUC of "
    "0.93 on held-out reports says nothing about streets that nobody reports. I would collect an "
    "audit set, stratified by neighbourhood, and compute the recall in each.",
    "The labels measure who complains rather than which streets need repair. This is measurement "
    "bias. The second bias arises because the crews only visit streets that the model chose, so "
    "its mistakes elsewhere are never corrected. The AUC is computed on reports too. A survey of "
    "randomly selected streets by engineers would show the real performance.",
    "I think the main problem is that the data is not representative of the whole city, since it "
    "depends on smartphone ownership. A second problem is that the model reinforces itself over "
    "time. Even though 0.93 is high, the held-out set has the same problems as the training set. "
    "It would be better to have a random sample of streets checked by hand.",
    "Selection bias arises because the app is used more in wealthy areas. A feedback loop arises "
    "because crews record further potholes only on the streets that they are sent to. The AUC "
    "only tells us how well the model predicts the biased labels, not the real condition of the "
    "roads. Inspecting a random sample of streets, whatever the model says, would settle it.",
    "Tourists and cyclists report a lot, and people without phones do not, so the centre looks "
    "worse than the suburbs. Next year it looks worse still, as the workers add what they notice. "
    "Both errors are in the test labels, which is why the score is so good. Drive a hundred "
    "streets picked by lottery and count the holes.",
]
MANAGER = [
    "I would not buy the labels. The forecast for 40,000 rows is 89.5%, and even the top of the "
    "range is far below 94%. The training accuracy is only 91%, so the model is underfitting. "
    "Experts reach 97%, so we should try a bigger model or better features first.",
    "Thanks for the offer, but more labels will not get us to 94%. We expect about 89.5%, and at "
    "best 90.4%. Since the training accuracy is only 91%, the problem is bias and not variance. "
    "I suggest that we spend the money on a more powerful model, then look at the curve again.",
    "More data is unlikely to help enough. Validation accuracy will not go above training "
    "accuracy, which is 91%. The gap to the experts is 6 points, while the gap between training "
    "and validation is 3. We should improve the model first, and buy labels only if it overfits.",
    "Please keep the budget for now. Eight times the data buys about a point and a half, and we "
    "need six. The model cannot even fit the examples that it has. People can do this task, so "
    "give me two weeks with a larger network and I will come back with a new forecast.",
    "The extra 35,000 labels would raise the accuracy to about 89.5%, which is not enough. Our "
    "model has high bias, because it only gets 91% on the training data and experts get 97%. "
    "I recommend trying a more complex model or adding features before paying for more labels.",
    "Yes, more data usually helps, and the forecast shows an improvement from 88% to 89.5%. It "
    "will not reach 94% alone, however. I would accept the labels and also tune the "
    "hyperparameters, because together these may close the gap to the experts.",
    "Unfortunately the learning curve is flattening. Even the optimistic end of the 80% range is "
    "90.4%, well short of the target. The target should be possible, since experts reach 97%, but "
    "not with this model. Let us try a pretrained model and then measure the curve again.",
    "Dear manager, I do not recommend paying for more labels yet. With 40,000 rows we would most "
    "likely be between 88.6% and 90.4%. The model is too simple, as its training accuracy is "
    "below your target. A more flexible model is the next step, and more data may be useful then.",
    "Labels are not the bottleneck. A model that scores 91% on what it was taught will not score "
    "94% on anything else. I would read a hundred of its errors with an expert, to learn what "
    "they see that our features miss. After that we can price the data properly.",
    "Buying 35,000 more labels will probably not reach 94%, as the forecast is only 89.5%. The "
    "small gap between training and validation means that we are not overfitting much. We need "
    "to reduce bias instead, with better features or a bigger model. Then we can reconsider.",
]
HELD_OUT = {
    ("imbalance", 2): [f"def smote(rare, n_new, k, rng):\n    {body}" for body in SMOTE],
    ("learning-curves", 5): [
        f"def stop_at(sizes, scores, baseline, alpha):\n    {body}" for body in STOP_AT
    ],
    ("dataset-bias", 6): POTHOLES,
    ("learning-curves", 6): MANAGER,
}
