:- module(hunch_queries,
          [ query_results/2             % +Module, -Results
          ]).

/** <module> A program's query/1 goals
*/

:- use_module(analysis, [goal_traits/3, is_traced/1]).
:- use_module(inference, [prob/2]).
:- use_module(question, [refresh/0]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- autoload(library(solution_sequences), [distinct/2]).

% Grounding follows the predicates of user modules only.
:- thread_local '$queries':numbered/2.
:- set_module('$queries':class(user)).

%!  query_results(+Module, -Results:list(pair)) is det.
%
%   Results has `Atom-Probability` for each answer of each query, once, in the order of the queries. They are asked as
%   one goal, so that they share their grounding and their circuit.

query_results(Module, Results) :-
    findall(Query, distinct(Query, declared_query(Module, Query)), Queries),
    findall(Number-Query, nth1(Number, Queries, Query), Numbered),
    retractall('$queries':numbered(_, _)),
    forall(member(Number-Query, Numbered), assertz('$queries':( numbered(Number, Query) :- Module:Query ))),
    findall((Number-Atom)-Probability, prob(Module:call('$queries':numbered(Number, Atom)), Probability), Possible),
    findall((Number-Query)-0.0, ( member(Number-Query, Numbered), ground(Query) ), Impossible),
    append(Possible, Impossible, All),
    keysort(All, Sorted),
    findall(Atom-Probability, distinct(Atom, member((_-Atom)-Probability, Sorted)), Results).

declared_query(Module, Query) :-
    current_predicate(_, Module:query(_)),
    refresh,
    goal_traits(Module, query(_), Traits),
    (   is_traced(Traits)
    ->  prob(Module:query(Query), _)
    ;   Module:query(Query)
    ).
