:- module(hunch_syntax,
          [ (::)/2,
            assert_annotated/2,         % +Side, :Clause
            require_callable/1,         % @Term
            negative_head/2             % ?Head, ?Negative
          ]).

/** <module> Annotated clauses, rewritten as ordinary ones

Each head of an annotated clause becomes an ordinary clause that ends in a call of choice.pl, and the annotations
become a fact of hunch_choice:declared/4. So Prolog itself runs plain calls, keeps the order of clauses, and forgets
them when their file is reloaded.
*/

:- use_module(choice, [expect_readings/0]).
:- use_module(choice_tables, [assert_choice/2]).
:- autoload(library(apply), [foldl/4, foldl/5, include/3, maplist/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/2, is_set/1, member/2]).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).

:- op(950, xfx, ::).
:- op(950, xfx, ::\+).
:- op(1200, xfx, <-).

:- meta_predicate assert_annotated(+, :).

%!  ::(+Annotation, +Head) is det.
%
%   Annotations belong in clause heads. Defining the predicate turns a call, and an assert that could not be
%   rewritten, into an error.

Annotation :: Head :-
    throw(error(misplaced_annotation(Annotation :: Head), _)).

%!  annotated(@Clause, -Alternatives, -Body) is semidet.
%
%   Alternatives is a list of `Annotation-Head`.

annotated(Clause, Alternatives, Body) :-
    nonvar(Clause),
    (   ( Clause = (Heads :- Body) ; Clause = (Heads <- Body) )
    ->  true
    ;   Heads = Clause,
        Body = true
    ),
    nonvar(Heads),
    (   Heads = (\+ Head)
    ->  Alternatives = [1-(\+ Head)]
    ;   alternatives(Heads, Alternatives, [])
    ).

alternatives(Heads, _, _) :-
    var(Heads),
    !,
    fail.
alternatives(Annotation :: Head, [Annotation-Head|Rest], Rest).
alternatives(Annotation ::\+ Head, [Annotation-(\+ Head)|Rest], Rest).
alternatives((Left ; Right), Alternatives, Rest) :-
    alternatives(Left, Alternatives, Middle),
    (   alternatives(Right, Middle, Rest)
    ->  true
    ;   throw(error(bad_clause('every head of an annotated disjunction needs a probability', Right), _))
    ).

%!  expansion(+Alternatives, +Body, +Id, +Where, -Declaration, -Clauses) is det.

expansion([Annotation-Head], Body, Id, Where, hunch_choice:declared(Id, Inputs, Spec, Where), [Clause]) :-
    compound(Annotation),
    compound_name_arguments(Annotation, nn, [Network, Inputs|Output]),
    !,
    must_be(atom, Network),
    must_be(list, Inputs),
    must_be(callable, Head),
    require(Inputs \== [], 'a network needs at least one input', Annotation),
    functor(Head, Name, Arity),
    Where = File:Line,
    format(atom(Origin), '~w:~w: ~q', [File, Line, Name/Arity]),
    (   subsumes_term([_, ctc(_)], Output)
    ->  Output = [Word, ctc(Labels)],
        label_table(Labels, Table, Count),
        WithBlank is Count + 1,
        Spec = labels(head(Network, WithBlank, ctc, Origin), Table, Word, Head),
        Choice = hunch_choice:sequence(Id, Inputs, Word),
        expect_readings
    ;   Output = [Label, Labels]
    ->  label_table(Labels, Table, Count),
        Spec = labels(head(Network, Count, label, Origin), Table, Label, Head),
        Choice = hunch_choice:label(Id, Inputs, Label)
    ;   require(Output == [], 'expected nn(Network, Inputs, Label, Labels) or nn(Network, Inputs)', Annotation),
        Spec = neural_fact(head(Network, 2, fact, Origin), Head),
        Choice = hunch_choice:outcome(Id, Inputs, 1)
    ),
    guarded_clause(Head, Body, Choice, Clause).
expansion(Alternatives, Body, Id, Where, hunch_choice:declared(Id, Variables, Spec, Where), Clauses) :-
    term_variables(Alternatives-Body, All),
    foldl(open_initial_value, Alternatives, [], Open),
    include(not_among(Open), All, Variables),
    (   \+ ( member(Annotation-_, Alternatives), hunch_choice:learnable(Annotation, _, _) )
    ->  Kind = fixed
    ;   clause_text(Alternatives, Body, Text),
        Kind = learnable(Text)
    ),
    Spec = alternatives(Kind, Alternatives, Body),
    (   Kind == fixed,
        forall(member(Probability-_, Alternatives), number(Probability))
    ->  hunch_choice:initial_probabilities(Alternatives, Where, _, _)       % report a bad number while loading
    ;   true
    ),
    foldl(alternative_clause(Id, Variables, Body), Alternatives, Clauses, 1, _).

label_table(Given, Table, Count) :-
    ( string(Given) -> string_chars(Given, Labels) ; Labels = Given ),
    require(( is_list(Labels), Labels \== [], ground(Labels), is_set(Labels) ),
            'the labels must be a list of distinct ground terms', Given),
    length(Labels, Count),
    Table =.. [labels|Labels].

open_initial_value(Annotation-_, Open0, Open) :-
    (   hunch_choice:learnable(Annotation, Initial, _),
        var(Initial)
    ->  Open = [Initial|Open0]
    ;   Open = Open0
    ).

not_among(Variables, Variable) :-
    \+ ( member(Other, Variables), Other == Variable ).

% Model files know a learnable clause by this text, so it depends neither on variable names nor on operators.
clause_text(Alternatives, Body, Text) :-
    copy_term(Alternatives-Body, Heads-Goals),
    numbervars(Heads-Goals, 0, _),
    maplist(alternative_text, Heads, Texts),
    atomic_list_concat(Texts, '; ', Head),
    (   Goals == true
    ->  Text = Head
    ;   format(atom(Text), '~w :- ~W', [Head, Goals, [quoted(true), numbervars(true), ignore_ops(true)]])
    ).

alternative_text(Annotation-Head, Text) :-
    Options = [quoted(true), numbervars(true), ignore_ops(true)],
    format(atom(Text), '~W::~W', [Annotation, Options, Head, Options]).

alternative_clause(Id, Variables, Body, _-Head, Clause, Index, Next) :-
    guarded_clause(Head, Body, hunch_choice:outcome(Id, Variables, Index), Clause),
    Next is Index + 1.

guarded_clause(Head, Body, Choice, (Stored :- Goals)) :-
    require_callable(Head),
    (   Head = (\+ Positive)
    ->  require_callable(Positive),
        negative_head(Positive, Stored)
    ;   Stored = Head
    ),
    (   Body == true
    ->  Goals = Choice
    ;   Goals = (Body, Choice)
    ).

%!  require_callable(@Term) is det.
%
%   Loading library(error) would add a tenth to the time of a short program.

require_callable(Term) :-
    (   callable(Term)
    ->  true
    ;   must_be(callable, Term)
    ).

require(Condition, Message, Culprit) :-
    (   call(Condition)
    ->  true
    ;   throw(error(bad_clause(Message, Culprit), _))
    ).

%!  negative_head(+Head, -Negative) is det.
%!  negative_head(-Head, +Negative) is semidet.
%
%   Clauses with the head `\+ Head` are stored under Negative.

negative_head(Head, Negative) :-
    (   nonvar(Head)
    ->  Head =.. [Name|Arguments],
        atom_concat('\\+', Name, Negated),
        Negative =.. [Negated|Arguments]
    ;   Negative =.. [Negated|Arguments],
        atom_concat('\\+', Name, Negated),
        Head =.. [Name|Arguments]
    ).

:- public respect_negative/2.

% Makes plain calls of a predicate fail wherever its negated heads hold.
respect_negative(Module, Name/Arity) :-
    functor(Negative, Name, Arity),
    (   negative_head(Head, Negative)
    ->  wrap_predicate(Module:Head, hunch_negative, Positive, ( Positive, \+ Module:Negative ))
    ;   true
    ).

%!  assert_annotated(+Side:oneof([asserta, assertz]), :Clause) is det.
%
%   What asserta/1 and assertz/1 become when they are given an annotated clause.

assert_annotated(Side, Module:Clause) :-
    annotated(Clause, Alternatives, Body),
    flag(hunch_asserted, Number, Number + 1),
    expansion(Alternatives, Body, Number, asserted:Number, Declaration, Clauses),
    assertz(Declaration),
    assertz(hunch_choice:declared_in(Number, Module)),
    forall(member((Head :- Goals), Clauses),
           ( assert_choice(Side, Module:(Head :- Goals)),
             functor(Head, Name, Arity),
             respect_negative(Module, Name/Arity)
           )).

uses_hunch(Module) :-
    '$current_source_module'(Module),
    Module \== hunch_syntax,
    current_op(950, xfx, Module:(::)).

expand(Clause, Expanded) :-
    uses_hunch(Module),
    (   annotated(Clause, Alternatives, Body)
    ->  prolog_load_context(term_position, Position),
        source_location(File, Line),
        variant_sha1(Module-File-Position-Clause, Id),
        expansion(Alternatives, Body, Id, File:Line, Declaration, Clauses),
        maplist(directives(Module), Clauses, Directives),
        append([[Declaration, hunch_choice:declared_in(Id, Module)]|Directives], Before),
        append([Before, Clauses], Expanded)
    ;   Clause = (Head <- Body),
        Expanded = (Head :- Body)
    ).

% The heads of one annotated disjunction are often of several predicates, which the next one defines again.
directives(Module, (Head :- _), Directives) :-
    functor(Head, Name, Arity),
    (   '$get_predicate_attribute'(Module:Head, discontiguous, 1),
        \+ prolog_load_context(reloading, true)
    ->  Directives = []
    ;   negative_head(_, Head)
    ->  Directives = [ (:- discontiguous(Name/Arity)),
                       (:- initialization(hunch_syntax:respect_negative(Module, Name/Arity)))
                     ]
    ;   Directives = [(:- discontiguous(Name/Arity))]
    ).

expand_assert(Side, Clause, hunch_syntax:assert_annotated(Side, Module:Clause)) :-
    annotated(Clause, _, _),
    uses_hunch(Module).

may_be_annotated(_ :: _).
may_be_annotated(_ ::\+ _).
may_be_annotated((_ ; _)).
may_be_annotated(\+ _).

:- multifile system:term_expansion/2, system:goal_expansion/2.

% One clause for each principal functor, so that indexing spares plain facts.
system:term_expansion(P :: H, Expanded) :- expand(P :: H, Expanded).
system:term_expansion(P ::\+ H, Expanded) :- expand(P ::\+ H, Expanded).
system:term_expansion((A ; B), Expanded) :- expand((A ; B), Expanded).
system:term_expansion((H <- B), Expanded) :- expand((H <- B), Expanded).
system:term_expansion((H :- B), Expanded) :- nonvar(H), may_be_annotated(H), expand((H :- B), Expanded).

system:goal_expansion(assert(Clause), Goal) :- expand_assert(assertz, Clause, Goal).
system:goal_expansion(assertz(Clause), Goal) :- expand_assert(assertz, Clause, Goal).
system:goal_expansion(asserta(Clause), Goal) :- expand_assert(asserta, Clause, Goal).
