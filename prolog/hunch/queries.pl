:- module(hunch_queries,
          [ query_results/2             % +Module, -Results
          ]).

/** <module> A program's query/1 goals
*/

:- use_module(analysis, [goal_traits/3, is_traced/1, mentions_rows/1]).
:- use_module(evidence, [evidence_goal/3]).
:- use_module(inference, [prob/2]).
:- use_module(question, [question/5, refresh/0]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).

% Grounding follows the predicates of user modules only.
:- thread_local '$queries':numbered/2.
:- set_module('$queries':class(user)).

:- meta_predicate find_distinct(?, ?, 0, -).

%!  query_results(+Module, -Results:list(pair)) is det.
%
%   Results has `Atom-Probability` for each answer of each query, once, in the order of the queries.

query_results(Module, Results) :-
    find_distinct(Query, Query, declared_query(Module, Query), Queries),
    (   share_shapes(Module, Queries)
    ->  Answer = ( member(Query, Queries), answer_alone(Module, Query, Atom, Probability) )
    ;   answers_together(Module, Queries, Answers),
        Answer = member((_-Atom)-Probability, Answers)
    ),
    find_distinct(Atom, Atom-Probability, Answer, Results).

find_distinct(Key, Template, Goal, List) :-
    setup_call_cleanup(trie_new(Seen),
                       findall(Template, ( Goal, copy_term_nat(Key, Plain), trie_insert(Seen, Plain) ), List),
                       trie_destroy(Seen)).

% Queries that differ in their rows are quickest one by one, as each shape is compiled once.
share_shapes(Module, Queries) :-
    Queries = [First, _|_],
    forall(member(Query, Queries), ( callable(Query), mentions_rows(Query) )),
    refresh,
    evidence_goal(Module, inference, true),
    goal_traits(Module, First, Traits),
    \+ memberchk(effect, Traits),
    question(weigh, Module:First, user:true, _, [_|_]).

answer_alone(Module, Query, Atom, Probability) :-
    findall(Query-P, prob(Module:Query, P), Answers),
    keysort(Answers, Sorted),
    member(Atom-Probability, Sorted).

% Others are asked as one goal, so that they share their grounding and their circuit.
answers_together(Module, Queries, Sorted) :-
    findall(Number-Query, nth1(Number, Queries, Query), Numbered),
    retractall('$queries':numbered(_, _)),
    forall(member(Number-Query, Numbered), assertz('$queries':( numbered(Number, Query) :- Module:Query ))),
    findall((Number-Atom)-Probability, prob(Module:call('$queries':numbered(Number, Atom)), Probability), Possible),
    findall((Number-Query)-0.0, ( member(Number-Query, Numbered), ground(Query) ), Impossible),
    append(Possible, Impossible, All),
    keysort(All, Sorted).

declared_query(Module, Query) :-
    current_predicate(Module:query/1),
    refresh,
    goal_traits(Module, query(_), Traits),
    (   is_traced(Traits)
    ->  prob(Module:query(Query), _)
    ;   Module:query(Query)
    ).
