%!  check_library is det.
%
%   Loads every source file of the library in the folder that the command line names, and runs check/0 on them.

check_library :-
    current_prolog_flag(argv, Arguments),
    last(Arguments, Folder),
    asserta(user:file_search_path(library, Folder)),
    use_module(library(hunch)),
    forall(directory_member(Folder, File, [recursive(true), extensions([pl])]), use_module(File, [])),
    check.
