def exception_for(case, format):
    return None
