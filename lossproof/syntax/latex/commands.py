"""What each command of LaTeX is to the mathematics. Any other command is refused."""

from __future__ import annotations

from lossproof.syntax.names import GREEK


def _table(meanings: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in meanings.items() for name in names.split()}


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SIGNS = _table(
    {
        "<=": r"\le \leq \leqslant \leqq",
        ">=": r"\ge \geq \geqslant \geqq",
        "!=": r"\ne \neq",
        "~=": r"\approx \simeq",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"\equiv",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq \eqdef",
        "<=>": r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \Updownarrow",
        "=>": r"\implies \Rightarrow \Longrightarrow \therefore \leadsto \Downarrow",
        "->": r"\to \rightarrow \longrightarrow",
        "from above": r"\downarrow \searrow",
        "from below": r"\uparrow \nearrow",
        "*": r"\cdot \times \ast \star \bullet \cdotp",
        "/": r"\div",
        "±": r"\pm",
        "∓": r"\mp",
        "~": r"\sim",
        ":": r"\colon",
        ",": r"\cap",
        "{": r"\{ \lbrace",
        "}": r"\} \rbrace",
        "[": r"\lbrack \llbracket",
        "]": r"\rbrack \rrbracket",
        "|": r"\vert",
        "mid": r"\mid",
        "‖": r"\| \Vert \parallel",
        "(|": r"\lvert",
        "|)": r"\rvert",
        "(‖": r"\lVert",
        "‖)": r"\rVert",
        "'": r"\prime",
        "in": r"\in",
        "and": r"\land \wedge",
        "or": r"\lor \vee",
        "forall": r"\forall",
        "...": r"\dots \ldots \cdots \dotsc",
        "gap": r"\quad \qquad \hfill",
        "row": r"\\ \newline \cr",
        "∂": r"\partial",
        "∞": r"\infty",
        "⊤": r"\top \intercal",
    }
)
NAMES = {"\\" + name: name for name in GREEK} | {r"\nabla": "grad"}
NAMES |= {rf"\var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "pi")}
WORDS = _commands(
    """log ln lg exp sin cos tan arcsin arccos arctan sinh cosh tanh max min arg argmin argmax
    Pr det sum prod lim int"""
)
FONTS = _table(
    {
        "bold": r"\mathbf \boldsymbol \bm \pmb \vec \textbf",
        "cal": r"\mathcal \mathscr",
        "blackboard": r"\mathbb \mathds \mathbbm",
    }
)
SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\sf": r"\mathrm"}
UPRIGHT = _commands("mathrm operatorname mathsf mathit mathtt")
TEXT = _commands("text textrm textit textsf texttt textsc textnormal textup mbox hbox emph")
ACCENTS = _table({"hat": r"\hat \widehat", "bar": r"\bar \overline", "tilde": r"\tilde \widetilde"})
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _commands("binom dbinom tbinom")
STACKED = _commands("overset stackrel underset")
BRACES = _commands("underbrace overbrace underbracket overbracket")
SIZES = _commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SPACES = _commands(", ; : > thinspace enspace medspace thickspace") | {"\\ ", "~", "\\\n"}
IGNORED = _commands(
    """! ( ) displaystyle textstyle scriptstyle limits nolimits nonumber notag small
    footnotesize scriptsize normalsize tiny large Large checkmark qed qedhere square blacksquare
    allowbreak relax strut mathstrut pause it xspace"""
) | {"$", "&", "\ufeff"}
# Their first argument is not part of the mathematics.
DROPPED = _commands("label tag color textcolor colorbox hspace vspace phantom hphantom vphantom")
# They only change how their argument looks.
DECORATIONS = _commands(
    """mathop mathrel mathbin mathord boxed cancel bcancel xcancel underline ensuremath smash
    mathclap substack lefteqn alert"""
)
ENVIRONMENTS = frozenset(
    {"align", "aligned", "alignat", "alignedat", "flalign", "equation", "eqnarray", "split"}
    | {"gather", "gathered", "multline", "displaymath", "math", "subequations", "array"}
)
# Why some well-known notation is refused.
REFUSED = {
    r"\propto": "∝ leaves a factor open; write an equation with that factor",
    r"\over": r"write a fraction as \frac{a}{b}",
    r"\choose": r"write a binomial coefficient as \binom{n}{k}",
    "cases": r"write cases with indicators, as in \mathbb{1}[y = 1] a + \mathbb{1}[y = 0] b",
    **dict.fromkeys(
        ("matrix", "pmatrix", "bmatrix"), "a matrix is read by its name and shape, not its entries"
    ),
}
