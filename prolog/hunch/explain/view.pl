:- module(hunch_view,
          [ node_view/3,                % +Node, -Spans, -Children
            tree_node/2,                % +Tree, -Node
            subtrees/2,                 % +Tree, -Children
            node_verdict/4,             % +Node, -Outcome, -Probability, -Verdict
            is_revision/1,              % +Node
            term_row/2                  % @Term, -Row
          ]).

/** <module> What each node of an explanation shows, in a terminal or on a page

A span is `Style-Text`. The styles are `plain`, `rule`, `certain`, `predicted`, `revised`, `fixed`, `number`, `for`,
`against`, `remark` and place(File:Line).
*/

:- use_module('../analysis', [mentions_rows/1]).
:- use_module(text).
:- autoload('../gabl/messages', [word_text/2]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(occurs), [sub_term/2]).

%!  node_view(+Node, -Spans:list(pair), -Children:list) is det.

node_view(goal(Goal, Children), [Style-Text], Children) :-
    ( Children == [] -> Style = certain ; Style = plain ),
    term_text(Goal, Text).
node_view(rule(Head, Where, Children), [rule-Text, Place], Children) :-
    term_text(Head, Text),
    place_span(Where, Place).
node_view(choice(Outcome, Probability, Verdict), [Style-Text, Number|Remarks], []) :-
    functor(Verdict, Style, _),
    term_text(Outcome, Text),
    number_span(Probability, Number),
    verdict_remarks(Verdict, Remarks).
node_view(corrected(Outcome, Probability, Verdict, Evidence), Spans, Evidence) :-
    node_view(choice(Outcome, Probability, Verdict), Spans, _).
node_view(push(Rule, Where, Amount), [plain-Text, Push, Place], []) :-
    term_text(Rule, Text),
    push_span(Amount, Push),
    place_span(Where, Place).
node_view(evidence(Rule, Where, Score, Truth, Amount, Atoms), [Text, Push, remark-Remark, Place], Notes) :-
    node_view(push(Rule, Where, Amount), [Text, Push, Place], _),
    format(string(Remark), 'score ~3g, truth ~3g', [Score, Truth]),
    maplist(atom_note, Atoms, Notes).
node_view(entry(Goal, Probability, read(Seen, Confidence), Edits, RunnersUp), [Style-Text], Notes) :-
    ( Edits == [] -> Style = predicted ; Style = revised ),
    term_text(Goal, Text),
    arg(1, Goal, Entry),
    findall(Note,
            (   word_note(read, Seen-Confidence, Note)
            ;   word_note(chose, Entry-Probability, Note)
            ;   member(Edit, Edits),
                edit_note(Edit, Note)
            ;   member(Other, RunnersUp),
                word_note('runner-up', Other, Note)
            ),
            Notes).
node_view(note(Spans), Spans, []).

verdict_remarks(predicted, []).
verdict_remarks(fixed, [remark-"fixed"]).
verdict_remarks(revised(Prediction, Confidence), [remark-Remark]) :-
    term_text(Prediction, Text),
    format(string(Remark), 'revised from ~s at ~3g', [Text, Confidence]).

place_span(Where, place(Where)-Text) :-
    place_text(Where, Text).

number_span(Number, number-Text) :-
    format(string(Text), '~3g', [Number]).

push_span(Amount, Style-Text) :-
    ( Amount < 0 -> Style-Sign = against-(-) ; Style-Sign = for-(+) ),
    (   abs(Amount) =:= inf
    ->  format(string(Text), '~wcertain', [Sign])
    ;   format(string(Text), '~w~3g', [Sign, abs(Amount)])
    ).

atom_note(Atom-Probability, note([plain-Text, Number])) :-
    term_text(Atom, Text),
    number_span(Probability, Number).

word_note(Role, Word-Probability, note([plain-Text, Number])) :-
    word_text(Word, Spelled),
    term_text(Spelled, Shown),
    format(string(Text), '~w ~s', [Role, Shown]),
    number_span(Probability, Number).

edit_note(Edit, note([plain-Text])) :-
    edit_format(Edit, Format, Terms),
    maplist(term_text, Terms, Texts),
    format(string(Text), Format, Texts).

edit_format(replace(At, Old, New), 'edit: replace ~s at ~s by ~s', [Old, At, New]).
edit_format(delete(At, Old), 'edit: delete ~s at ~s', [Old, At]).
edit_format(insert(At, New), 'edit: insert ~s before position ~s', [New, At]).

%!  tree_node(+Tree, -Node) is multi.
%
%   Each node, in the order in which it is shown.

tree_node(Tree, Tree).
tree_node(Tree, Node) :-
    subtrees(Tree, Children),
    member(Child, Children),
    tree_node(Child, Node).

%!  subtrees(+Tree, -Children:list) is semidet.

subtrees(goal(_, Children), Children).
subtrees(rule(_, _, Children), Children).
subtrees(corrected(_, _, _, Children), Children).

%!  node_verdict(+Node, -Outcome, -Probability:float, -Verdict) is semidet.
%!  is_revision(+Node) is semidet.

node_verdict(choice(Outcome, Probability, Verdict), Outcome, Probability, Verdict).
node_verdict(corrected(Outcome, Probability, Verdict, _), Outcome, Probability, Verdict).

is_revision(Node) :-
    node_verdict(Node, _, _, revised(_, _)).

%!  term_row(@Term, -Row) is nondet.
%
%   Each row of a data set that Term names.

term_row(Term, Row) :-
    sub_term(Row, Term),
    compound(Row),
    compound_name_arguments(Row, _, [Index]),
    atomic(Index),
    mentions_rows(Row).
