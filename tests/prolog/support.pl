:- module(support,
          [ with_program/3, load_text/3, in_scratch/1, write_file/2, write_idx/3, hunch/4, source_path/2,
            near/2, same_distribution/2, raises/2, contains/2, with_flag/3
          ]).

:- use_module(library(filesex)).
:- use_module(library(process)).
:- use_module(library(hunch)).
:- use_module(library(hunch/loading), [error_text/2, load_strictly/2]).
:- use_module(library(hunch/core), [program_new/1]).

:- meta_predicate with_program(+, -, 0), in_scratch(0), raises(0, +), with_flag(+, +, 0).

% Runs Goal with Text loaded into a fresh Module, which has networks and data sets of its own.
with_program(Text, Module, Goal) :-
    gensym(program_, Module),
    current_prolog_flag(hunch_program, Old),
    program_new(Program),
    setup_call_cleanup(( set_prolog_flag(hunch_program, Program), assertz(hunch_model:program_module(Program, Module)) ),
                       ( Module:use_module(library(hunch)), load_text(Module, Module, Text), once(Goal) ),
                       ( set_prolog_flag(hunch_program, Old), absolute_file_name(Module, File), unload_file(File) )).

load_text(Module, Name, Text) :-
    absolute_file_name(Name, File),
    setup_call_cleanup(open_string(Text, In),
                       ( set_stream(In, file_name(File)), load_strictly(load_files(Module:File, [stream(In)]), Errors) ),
                       close(In)),
    (   Errors = [Error|_]
    ->  throw(error(hunch_error(Error), _))
    ;   true
    ).

in_scratch(Goal) :-
    tmp_file(hunch, Folder),
    setup_call_cleanup(( make_directory(Folder), working_directory(Old, Folder) ),
                       once(Goal),
                       ( working_directory(_, Old), delete_directory_and_contents(Folder) )).

with_flag(Flag, Value, Goal) :-
    current_prolog_flag(Flag, Old),
    setup_call_cleanup(set_prolog_flag(Flag, Value), once(Goal), set_prolog_flag(Flag, Old)).

write_file(File, Text) :-
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]), write(Out, Text), close(Out)).

write_idx(File, Shape, Bytes) :-
    length(Shape, Rank),
    findall(Byte, ( member(Size, Shape), member(Shift, [24, 16, 8, 0]), Byte is Size >> Shift /\ 255 ), Sizes),
    append([[0, 0, 8, Rank], Sizes, Bytes], All),
    setup_call_cleanup(open(File, write, Out, [type(binary)]), maplist(put_byte(Out), All), close(Out)).

hunch(Arguments, Status, Output, Errors) :-
    tmp_file_stream(utf8, Log, Err),
    process_create(hunch_bin(hunch), Arguments, [stdin(null), stdout(pipe(Out)), stderr(stream(Err)), process(Process)]),
    close(Err),
    set_stream(Out, encoding(utf8)),
    read_string(Out, _, Printed),
    close(Out),
    process_wait(Process, Exit),
    read_file_to_string(Log, Errors, [encoding(utf8)]),
    delete_file(Log),
    assertion(Exit-Printed-Errors = exit(Status)-Output-_),
    Exit-Printed = exit(Status)-Output.

source_path(Relative, Path) :-
    module_property(support, file(Here)),
    file_directory_name(Here, Folder),
    atom_concat('../../', Relative, FromHere),
    absolute_file_name(FromHere, Path, [relative_to(Folder)]).

near(Found, Expected) :-
    abs(Found - Expected) =< 1.0e-9 * max(abs(Expected), 1.0e-3).

same_distribution(Found, Expected) :-
    keysort(Found, Sorted),
    keysort(Expected, Wanted),
    maplist([Key-P, Same-Q]>>( Key =@= Same, near(P, Q) ), Sorted, Wanted).

% Goal raises an error whose message holds each of the Parts.
raises(Goal, Parts) :-
    catch(( once(Goal), Text = "no error" ), Ball, error_text(Ball, Text)),
    contains(Text, Parts).

contains(Text, Parts) :-
    forall(member(Part, Parts), assertion(sub_string(Text, _, _, _, Part))).
