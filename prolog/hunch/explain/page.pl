:- module(hunch_page,
          [ explanation_page/2,         % +Goal, -Page
            tree_page/4                 % +Goal, +Probability, +Tree, -Page
          ]).

/** <module> An explanation as a page
*/

:- use_module(library(http/html_write)).
:- use_module('../inference', [assignment/3, prob/2]).
:- use_module('../markov', [is_unknown/1]).
:- use_module('../why', [explanation/3, why_not/2]).
:- use_module(html).
:- use_module(labels).
:- use_module(outcomes).
:- use_module(source).
:- use_module(text).
:- use_module(view).
:- autoload(library(apply), [convlist/3, foldl/5, include/3, maplist/3]).
:- autoload(library(lists), [append/3, list_to_set/2, member/2, nth1/3, subtract/3]).
:- autoload(library(solution_sequences), [limit/2]).

%!  explanation_page(+Goal, -Page:string) is det.
%
%   Goal is `Module:Body`, and is bound to the answer that is explained.

explanation_page(Goal, Page) :-
    Goal = Module:Body,
    copy_term(Body, Question),
    (   explanation(Goal, Probability, Tree)
    ->  true
    ;   throw(error(no_proof(Body), _))
    ),
    (   is_weighed(Goal, Tree)
    ->  tree_page(Body, Probability, Tree, Page)
    ;   findall(Question-P, limit(8, prob(Module:Question, P)), Answers),
        findall(world(Question, P, Found), limit(6, assignment(Module:Question, Found, P)), Worlds),
        findall(Question-Changes, why_not(Module:Question, Changes), Smallest),
        Worlds = [world(_, _, Assignment)|_],
        page(Body, Probability, Tree, Assignment, others(Question, Answers, Worlds, Smallest), Page)
    ).

% Such a conclusion comes from a network of weighted rules, whose worlds are too many to list.
is_weighed(Goal, Tree) :-
    (   ( is_unknown(Goal) ; tree_node(Tree, corrected(_, _, _, _)) )
    ->  true
    ).

%!  tree_page(+Goal, +Probability:float, +Tree, -Page:string) is det.
%
%   The page for a tree alone, without the alternatives.

tree_page(Goal, Probability, Tree, Page) :-
    page(Goal, Probability, Tree, [], none, Page).

page(Goal0, Probability, Tree0, Assignment, Others, Page) :-
    tree_labels(Tree0, Assignment, Labels),
    named_variables(Goal0-Tree0, Goal-Tree),
    findall(Change, tree_change(Tree, Change), Repeated),
    list_to_set(Repeated, Changes),
    tree_sources(Tree, Sources),
    title_text(Goal, Title),
    format(string(Chance), '~6g', [Probability]),
    maplist(count_text, [Labels, Changes], [Read, Revised]),
    (   Labels-Changes == []-[]
    ->  Figures = ["Probability"-Chance]
    ;   Figures = ["Probability"-Chance, "Labels"-Read, "Revised by logic"-Revised]
    ),
    page_text(Title,
              [ header([p(class(kicker), "hunch explains"), h1(code(Title)), \figures(Figures)]),
                \revisions(Labels, Changes),
                \labels(Labels),
                \inputs(Goal-Tree, Labels),
                \proof(Tree, Sources),
                \rules(Sources),
                \alternatives(Others)
              ],
              Page).

count_text(List, Text) :-
    length(List, Count),
    format(string(Text), '~D', [Count]).

% The proof may read choices that the truth of the goal does not depend on, and no assignment has those.
tree_labels(Tree, Assignment, Labels) :-
    findall(Outcome,
            (   member(Outcome, Assignment)
            ;   tree_node(Tree, Node),
                node_outcome(Node, Outcome)
            ),
            Repeated),
    list_to_set(Repeated, Outcomes),
    maplist(outcome_label, Outcomes, Found),
    list_to_set(Found, Labels).

node_outcome(Node, outcome(Id, Variables, Index)) :-
    node_verdict(Node, Term, Probability, Verdict),
    ground(Term),
    once(( named_outcome(Term, outcome(Id, Variables, Index)),
           ground(Variables),
           (   ( Node = corrected(_, _, _, _) ; Verdict == fixed )
           ->  true
           ;   shown_probability(Id, Variables, Index, Own),
               Own =:= Probability
           )
         )).

tree_change(Tree, change(Prediction, Confidence, Outcome, Probability)) :-
    tree_node(Tree, Node),
    node_verdict(Node, Outcome, Probability, revised(Prediction, Confidence)).

revisions([], []) --> !.
revisions(_, []) --> !,
    section(revisions, "What logic revised", p(class(calm), "Nothing: every label stands as it was predicted.")).
revisions(_, Changes) -->
    { first_few(240, Changes, Few, Others) },
    section(revisions, "What logic revised", [ul(class([panel, changes]), \each(change, Few)), \left_out(Others, change)]).

labels([]) --> !.
labels(Labels) -->
    { some_labels(240, Labels, Shown, Others) },
    section(labels, "Inputs and labels",
            [ p(class(legend), [ span(class([key, predicted]), "chosen as predicted"), " ",
                                 span(class([key, revised]), "chosen by logic"), " ",
                                 span(class(key), "not chosen")
                               ]),
              div(class(cards), \each(label_card, Shown)),
              \left_out(Others, label)
            ]).

% The pictures that no label shows.
inputs(Terms, Labels) -->
    { findall(Row, term_row(Terms, Row), Mentioned),
      list_to_set(Mentioned, Rows),
      findall(Row, ( member(Label, Labels), label_rows(Label, Own), member(Row, Own) ), Shown),
      subtract(Rows, Shown, Rest),
      first_few(60, Rest, Few, Others),
      include(is_picture, Few, Pictures)
    },
    (   { Pictures == [] }
    ->  []
    ;   section(inputs, "Other inputs", [div(class(tiles), \each(input, Pictures)), \left_out(Others, input)])
    ).

is_picture(Row) :-
    phrase(picture(Row), [_|_]).

input(Row) -->
    html(figure(class(tile), [div(class(pictures), \picture(Row)), figcaption(\term(Row))])).

proof(Tree, Sources) -->
    { findall(Where, member(source(Where, _), Sources), Places) },
    section(proof, "Proof", div(class([panel, proof]), \trees([1-Tree], 2, Places))).

% A tree that is deeper than a page is wide goes on below, as a tree of its own.
trees([], _, _) --> !.
trees([Number-Tree|Queue], Next0, Places) -->
    { ( Number =:= 1 -> Shown = 2 ; Shown = 0 ),
      pruned(Shown, 0, Tree, Pruned, Next0-Later, Next-[]),
      append(Queue, Later, Rest),
      format(atom(Id), 'part-~d', [Number])
    },
    ( { Number =:= 1 } -> [] ; html(h3(id(Id), ["Part ", Number])) ),
    html(ul(class(tree), \node(Places, Pruned))),
    trees(Rest, Next, Places).

% A pruned tree is `node(Spans, Children, IsOpen)`. Below the first Shown levels, only the way to a revision is open.
pruned(Shown, Depth, Tree, node(Spans, Nodes, Open), Next0-Later0, State) :-
    once(node_view(Tree, Own, Children)),
    (   Depth >= 6,
        is_higher(3, Tree)
    ->  append(Own, [part-Next0], Spans),
        Nodes = [],
        Later0 = [Next0-Tree|Later],
        Next is Next0 + 1,
        State = Next-Later
    ;   Spans = Own,
        Deeper is Depth + 1,
        foldl(pruned(Shown, Deeper), Children, Nodes, Next0-Later0, State)
    ),
    (   ( Depth < Shown ; tree_node(Tree, Node), is_revision(Node) )
    ->  Open = [open(open)]
    ;   Open = []
    ).

is_higher(0, _) :- !.
is_higher(Levels, Tree) :-
    subtrees(Tree, Children),
    Fewer is Levels - 1,
    member(Child, Children),
    is_higher(Fewer, Child),
    !.

node(Places, node(Spans, [], _)) --> !,
    html(li(div(class(step), \each(span(Places), Spans)))).
node(Places, node(Spans, Children, Open)) -->
    html(li(details(Open, [summary(class(step), \each(span(Places), Spans)), ul(\each(node(Places), Children))]))).

span(_, part-Number) --> !,
    { format(atom(Link), '#part-~d', [Number]) },
    html(a([class(place), href(Link)], ["see part ", Number])).
span(Places, place(Where)-Text) --> !,
    (   { nth1(Number, Places, Where) }
    ->  { format(atom(Link), '#rule-~d', [Number]) },
        html([a([class(place), href(Link)], Text), " "])
    ;   html([span(class(place), Text), " "])
    ).
span(_, Style-Text) -->
    html([span(class(Style), Text), " "]).

rules([]) --> !.
rules(Sources) -->
    { findall(Number-Source, nth1(Number, Sources, Source), Numbered) },
    section(rules, "Rules", div(class(panel), \each(source, Numbered))).

source(Number-source(Where, Lines)) -->
    { format(atom(Id), 'rule-~d', [Number]), place_text(Where, Place) },
    html(figure([class(source), id(Id)], [figcaption(class(place), Place), \each(source_line, Lines)])).

source_line(Number-Text) -->
    html(div(class(line), [span(class(place), Number), code(Text)])).

alternatives(none) --> [].
alternatives(others(Question, Answers, Worlds, Smallest)) -->
    { ( ground(Question) -> Named = false ; Named = true ) },
    section(alternatives, "Alternatives",
            [ \answers(Named, Answers),
              h3("The likeliest ways for it to hold"),
              table(class([panel, ranking]), tbody(\ranking(Named, Worlds))),
              \each(smallest(Named), Smallest)
            ]).

answers(false, _) --> [].
answers(true, Answers) -->
    { Answers = [_-Best|_] },
    html([h3("The likeliest answers"), table(class([panel, ranking]), tbody(\each(answer(Best), Answers)))]).

answer(Best, Answer-Probability) -->
    ranked(term(Answer), Best, Probability).

ranked(Content, Best, Probability) -->
    { Best > 0 -> Share is Probability / Best ; Share = 0 },
    html(tr([td(\Content), td(\bar(Share)), td(\probability(Probability))])).

ranking(Named, Worlds) -->
    { Worlds = [world(_, Best, _)|_] },
    each(world(Named, Best), Worlds).

world(Named, Best, world(Answer, Probability, Assignment)) -->
    { convlist(outcome_change, Assignment, Changes) },
    ranked(changed(Named, Answer, Changes), Best, Probability).

smallest(Named, Answer-Changes) -->
    (   { Changes == [] }
    ->  []
    ;   html([h3("The smallest change that makes it hold"), div(class(panel), \changed(Named, Answer, Changes))])
    ).

changed(Named, Answer, Changes) -->
    ( { Named == true } -> html(div(\term(Answer))) ; [] ),
    (   { Changes == [] }
    ->  html(span(class(remark), "every label as predicted"))
    ;   { first_few(12, Changes, Few, Others) },
        html([ul(class(changes), \each(change, Few)), \left_out(Others, change)])
    ).
